// Turns the functions that listcheck_operations gives into an operation's record, and says what is wrong with
// them.
#pragma once

#include <listcheck/detail/adapter.hpp>
#include <listcheck/detail/calling.hpp>
#include <span>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class S>
class Binder {
  using T = Traits<S>;
  using Handle = typename T::Handle;
  using Reader = AdapterReader<S>;
  using Kind = ParameterKind;
  static constexpr bool kIsSupplied = T::kShape.caller_nodes;

 public:
  explicit Binder(NativeSubject& subject) : subject_(static_cast<Adapted<S>&>(subject)) {}

  template <class Meaning, class Own, class Function>
  std::size_t add_built_in(const OperationName& name, const Own& own, Function function) {
    if constexpr (is_meaning<Meaning>()) {
      constexpr std::uint32_t kRow = row_of(T::kModel, Meaning::kName);
      static_assert(
          kRow != kOwnRow,
          "listcheck: this meaning is another model's. An adapter is of lists if it has head, tail or "
          "size, a map if it has key or bucket, and otherwise a pool; any other model has a shape of its "
          "own");
      if constexpr (kRow != kOwnRow) return add_row<kRow>(name, own, function);
    }
    return 0;
  }

  template <class Own, class Function, class Effect>
  std::size_t add_own(const OperationName& name, const Own& own, Function function, Effect effect) {
    check_for_model<Own>();
    using Result = std::remove_cvref_t<decltype(call_subject<Own>(function, std::declval<S&>(), {}, {}))>;
    using Answer = std::remove_cvref_t<decltype(call_model<Own>(effect, std::declval<Lists&>(), {}, {}))>;
    constexpr bool kCallFits = !std::is_same_v<Result, NotCallable>;
    constexpr bool kEffectFits = !std::is_same_v<Answer, NotCallable>;
    static_assert(
        kCallFits,
        "listcheck: the call must take the adapter, and then what takes() lists: an int for a list or "
        "a number, a handle for a node, two for a range, and a new node only if the caller supplies it");
    static_assert(
        kEffectFits,
        "listcheck: the effect must take listcheck::Lists&, and then what takes() lists: an int for a "
        "list or a number, a listcheck::Lists::Node for a node or a new node, and two for a range");
    const std::size_t index = subject_.add_operation(name, kOwnRow, own.parameters);
    if constexpr (kCallFits && kEffectFits) {
      const std::vector<Parameter>& parameters = subject_.bindings_[index].parameters;
      bind_answer<Answer, Own::count(Kind::new_node) != 0>(
          index, [&subject = subject_, function, parameters](const Call& call) mutable -> Result {
            return call_subject<Own>(function, subject.adapter(), call, parameters);
          });
      operation(index).effect = [effect, parameters](Lists& model, const Arguments& arguments) mutable {
        return answer_of([&]() -> Answer { return call_model<Own>(effect, model, arguments, parameters); });
      };
    }
    return index;
  }

  template <class Meaning, class Own, class Holds>
  void add_precondition(std::size_t index, Holds holds) {
    using All = decltype(takes_of<Meaning, T::kModel, kIsSupplied>() + Own{});
    using Result = decltype(call_model<All>(holds, std::declval<const Lists&>(), {}, {}));
    constexpr bool kFits = std::is_constructible_v<bool, Result>;
    static_assert(kFits,
                  "listcheck: when() is given a function of const listcheck::Lists& and the operation's "
                  "arguments, as an effect gets them, that returns true or false");
    if constexpr (kFits) {
      operation(index).precondition = [holds, earlier = operation(index).precondition,
                                       parameters = subject_.bindings_[index].parameters](
                                          Lists& model, const Arguments& arguments) mutable {
        return (!earlier || earlier(model, arguments)) &&
               static_cast<bool>(call_model<All>(holds, std::as_const(model), arguments, parameters));
      };
    }
  }

  void tolerate(std::size_t index, Misuse misuses) { subject_.tolerate(index, misuses); }

  template <class Holds>
  void add_ensures_failed(std::size_t index, Holds holds) {
    subject_.bindings_[index].ensures_failed = condition_on<S>(subject_.storage_, holds);
  }

  template <class Part>
  void add_payload(Part part) {
    using Result = decltype(call_if_it_fits(part, std::declval<S&>(), Handle{}));
    constexpr bool kIsSpan = requires(Result result) { std::as_writable_bytes(result); };
    constexpr bool kIsObject = std::is_lvalue_reference_v<Result> &&
                               !std::is_const_v<std::remove_reference_t<Result>> &&
                               std::is_trivially_copyable_v<std::remove_reference_t<Result>>;
    static_assert(kIsSpan || kIsObject,
                  "listcheck: payload() is given a function of the adapter and a handle that returns a "
                  "std::span, or a reference ('-> auto&') to plain data");
    if constexpr (kIsSpan || kIsObject) {
      subject_.payloads_.push_back(
          [&subject = subject_, part](Word handle) mutable -> std::span<std::uint8_t> {
            auto&& found = part(subject.adapter(), Reader::from_word(handle));
            if constexpr (kIsSpan) {
              return {reinterpret_cast<std::uint8_t*>(found.data()), found.size_bytes()};
            } else {
              return {reinterpret_cast<std::uint8_t*>(&found), sizeof found};
            }
          });
    }
  }

 private:
  Operation& operation(std::size_t index) { return subject_.spec_.operations[index]; }

  template <class Own>
  static constexpr void check_for_model() {
    constexpr bool kIsMap = T::kModel == ModelKind::map;
    static_assert(kIsMap || Own::count(Kind::key) == 0,
                  "listcheck: only a map has keys; take a_value or a_number");
    static_assert(T::kModel == ModelKind::lists || Own::count(Kind::list) == 0,
                  "listcheck: only an adapter with lists can take a_list");
    static_assert(Own::count(Kind::position) == 0,
                  "listcheck: only a sequence has positions; take a_node or a_number");
    static_assert(!kIsMap || Own::count(Kind::new_node) == 0,
                  "listcheck: an effect cannot add to a map; use listcheck::does::insert");
  }

  template <std::uint32_t kRow, class Own, class Function>
  std::size_t add_row(const OperationName& name, const Own& own, Function function) {
    constexpr BuiltIn kBuiltIn = kBuiltIns[kRow];
    constexpr bool kDoesNothing = kBuiltIn.name == "nothing";
    static_assert(
        kDoesNothing ? Own::count(Kind::new_node) == 0 : Own::count(Kind::number) == Own::kKinds.size(),
        "listcheck: a meaning of listcheck's can take more numbers, and does::nothing anything but a "
        "new node; for the rest, write an effect");
    check_for_model<Own>();
    using All = decltype(TakesOfRow<kRow, kIsSupplied>{} + own);
    const std::size_t index = subject_.add_operation(name, kRow, own.parameters);
    const auto invoke = [&subject = subject_, function,
                         parameters = subject_.bindings_[index].parameters](const Call& call) mutable {
      if constexpr (kBuiltIns[kRow].gives == Gives::nodes) {
        return subject.with_visitor([&](auto visit) {
          return call_subject<All>(function, subject.adapter(), call, parameters, visit);
        });
      } else {
        return call_subject<All>(function, subject.adapter(), call, parameters);
      }
    };
    using Result = std::invoke_result_t<std::remove_const_t<decltype(invoke)>&, const Call&>;
    constexpr bool kCallFits = !std::is_same_v<Result, NotCallable>;
    static_assert(
        kCallFits,
        "listcheck: the call must take the adapter, the meaning's variables in the order of the table "
        "of operations, the node if the caller supplies it, its own numbers, and for iterate a visitor");
    constexpr bool kMayFail = !kDoesNothing && kBuiltIn.gives != Gives::nodes;
    constexpr bool kMayGiveNode = kBuiltIn.gives == Gives::node || kBuiltIn.gives == Gives::same_node;
    constexpr bool kIsChecked = std::is_void_v<Result> || (kMayFail && std::is_same_v<Result, bool>) ||
                                (kMayGiveNode && T::template kIsHandle<Result>);
    static_assert(
        !kCallFits || kIsChecked,
        "listcheck: this meaning has no such answer, so it would go unchecked. Return nothing, bool "
        "for success, or the node; for any other answer, write an effect that gives it too");
    if constexpr (kIsChecked) {
      if constexpr (kMayGiveNode)
        T::template check_node_result<kBuiltIn.growth == Growth::allocates, Result>();
      subject_.bind(index, invoke);
    }
    return index;
  }

  // `Answer` is what the effect returns.
  template <class Answer, bool kAllocates, class Invoke>
  void bind_answer(std::size_t index, Invoke invoke) {
    using Result = decltype(invoke(Call{}));
    Operation& added = operation(index);
    if constexpr (std::is_void_v<Answer> && (kAllocates || std::is_void_v<Result>)) {
      if constexpr (!std::is_void_v<Result>) T::template check_node_result<false, Result>();
      added.gives = kAllocates ? Gives::node : Gives::nothing;
      subject_.bind(index, invoke);
    } else if constexpr (std::is_same_v<Answer, Lists::Node> && T::template kIsHandle<Result>) {
      T::template check_node_result<false, Result>();
      added.gives = Gives::node;
      subject_.bind(index, invoke);
    } else if constexpr (Number<Answer> && Number<Result>) {
      added.gives = Gives::number;
      added.has_result = true;
      subject_.bindings_[index].perform = [invoke](const Call& call) mutable -> Reply {
        return reply_like<Answer>(invoke(call));
      };
    } else if constexpr (std::is_same_v<Answer, Lists::Nodes> && requires {
                           requires T::template kIsHandle<decltype(*std::begin(std::declval<Result&>()))>;
                         }) {
      added.gives = Gives::nodes;
      subject_.bindings_[index].perform = [&subject = subject_, invoke](const Call& call) mutable -> Reply {
        subject.visited_.clear();
        for (const auto handle : invoke(call)) subject.visit(Reader::handle_word(handle));
        return {};
      };
    } else {
      static_assert(!std::is_same_v<Answer, Answer>,
                    "listcheck: the call and the effect must return the same: nothing; a number or bool; a "
                    "handle and a listcheck::Lists::Node; or a std::vector of each of those two");
    }
  }

  template <Kind K>
  static auto subject_argument(Word word) {
    if constexpr (K == Kind::node || K == Kind::new_node) {
      return Reader::from_word(word);
    } else {
      return number_argument<S, K>(word);
    }
  }

  template <Kind K>
  static auto model_argument(const Lists& model, const Arguments& arguments, const Parameter& parameter) {
    Lists& lists = const_cast<Lists&>(model);
    if constexpr (K == Kind::node) {
      return node_argument(lists, arguments[parameter]);
    } else if constexpr (K == Kind::new_node) {
      return new_node_argument(lists, kIsSupplied ? arguments[parameter] : kNoSlot, arguments.value());
    } else {
      return number_argument<S, K>(arguments[parameter] + static_cast<Word>(parameter.least));
    }
  }

  // The place in `All` of the subject's nth argument.
  template <class All>
  static constexpr std::size_t place_of_argument(std::size_t argument) {
    std::size_t place = 0;
    while ((!kIsSupplied && All::kKinds[place] == Kind::new_node) || argument-- != 0) ++place;
    return place;
  }

  template <class All, class Function, class... Last>
  static auto call_subject(Function& function, S& adapter, const Call& call,
                           std::span<const Parameter> parameters, Last... last) {
    constexpr std::size_t kCount = All::kKinds.size() - (kIsSupplied ? 0 : All::count(Kind::new_node));
    return call_subject<All>(std::make_index_sequence<kCount>{}, function, adapter, call, parameters,
                             last...);
  }

  template <class All, std::size_t... I, class Function, class... Last>
  static auto call_subject(std::index_sequence<I...>, Function& function, S& adapter,
                           [[maybe_unused]] const Call& call,
                           [[maybe_unused]] std::span<const Parameter> parameters, Last... last) {
    return call_if_it_fits(function, adapter,
                           subject_argument<All::kKinds[place_of_argument<All>(I)]>(
                               call[parameters[place_of_argument<All>(I)]])...,
                           last...);
  }

  template <class All, class Function, class Model>
  static auto call_model(Function& function, Model& model, const Arguments& arguments,
                         std::span<const Parameter> parameters) {
    return call_model<All>(std::make_index_sequence<All::kKinds.size()>{}, function, model, arguments,
                           parameters);
  }

  template <class All, std::size_t... I, class Function, class Model>
  static auto call_model(std::index_sequence<I...>, Function& function, Model& model,
                         [[maybe_unused]] const Arguments& arguments,
                         [[maybe_unused]] std::span<const Parameter> parameters) {
    return call_if_it_fits(function, model,
                           model_argument<All::kKinds[I]>(model, arguments, parameters[I])...);
  }

  Adapted<S>& subject_;
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
