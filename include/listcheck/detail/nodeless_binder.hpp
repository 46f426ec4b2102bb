// Turns the functions that the adapter of a sequence, a table or an allocator gives into operations and
// fields, and says what is wrong with them.
#pragma once

#include <listcheck/detail/calling.hpp>
#include <listcheck/detail/nodeless_subject.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

// As unsigned, in the number's own width.
template <Number Type>
Word unsigned_word(Type number) {
  return static_cast<Unsigned<sizeof(Type)>>(number);
}

// The `visit` of Operations::entries.
struct VisitEntry {
  void operator()(Number auto key, Number auto value) const {
    visitor.add(unsigned_word(key), unsigned_word(value), {});
  }
  void operator()(Number auto key, Number auto value, std::size_t slot) const {
    visitor.add(unsigned_word(key), unsigned_word(value), static_cast<std::uint32_t>(slot));
  }
  EntryVisitor visitor;
};

// The same of Operations::keys.
struct VisitKey {
  void operator()(Number auto key) const { visitor.add(unsigned_word(key), 0, {}); }
  void operator()(Number auto key, std::size_t slot) const {
    visitor.add(unsigned_word(key), 0, static_cast<std::uint32_t>(slot));
  }
  EntryVisitor visitor;
};

template <class S>
class NodelessBinder {
  using Kind = ParameterKind;
  static constexpr ModelKind kModel = HasShape<S, SequenceShape> ? ModelKind::sequence
                                      : HasShape<S, TableShape>  ? ModelKind::table
                                                                 : ModelKind::allocator;
  static constexpr bool kIsAllocator = kModel == ModelKind::allocator;
  using Contents = std::conditional_t<kModel == ModelKind::table, Entries, Values>;

 public:
  explicit NodelessBinder(NativeSubject& subject) : subject_(static_cast<NodelessSubject&>(subject)) {}

  template <class Meaning, class Own, class Function>
  std::size_t add_built_in(const OperationName& name, const Own& own, Function function) {
    if constexpr (is_meaning<Meaning>()) {
      constexpr std::uint32_t kRow = row_of(kModel, Meaning::kName);
      static_assert(kRow != kOwnRow,
                    "listcheck: this meaning is of another model than the adapter's shape says");
      if constexpr (kRow != kOwnRow) return add_row<kRow>(name, own, function);
    }
    return 0;
  }

  template <class Own, class Function, class Effect>
  std::size_t add_own(const OperationName& name, const Own& own, Function function, Effect effect) {
    static_assert(
        !kIsAllocator,
        "listcheck: an allocator's operations have the meanings alloc, free, resize, clear and nothing");
    check_for_model<Own>();
    using Result = decltype(call_with<Own>(function, std::declval<S&>(), {}, {}));
    using Answer = decltype(call_with<Own>(effect, std::declval<Contents&>(), {}, {}));
    static_assert(!std::is_same_v<Result, NotCallable>,
                  "listcheck: the call must take the adapter, and then what takes() lists");
    static_assert(!std::is_same_v<Answer, NotCallable>,
                  "listcheck: the effect must take listcheck::Values& for a sequence or listcheck::Entries& "
                  "for a table, and then what takes() lists");
    constexpr bool kAnswer = Number<Result> && Number<Answer>;
    constexpr bool kFit = kAnswer || (std::is_void_v<Result> && std::is_void_v<Answer>);
    static_assert(kFit || std::is_same_v<Result, NotCallable> || std::is_same_v<Answer, NotCallable>,
                  "listcheck: the call and the effect must return the same: nothing, or a number or bool");
    const std::size_t index = subject_.add_operation(name, kOwnRow, own.parameters);
    if constexpr (kFit) {
      const std::vector<Parameter>& parameters = subject_.bindings_[index].parameters;
      operation(index).gives = kAnswer ? Gives::number : Gives::nothing;
      operation(index).has_result = kAnswer;
      subject_.bindings_[index].perform = [storage = subject_.storage_, function,
                                           parameters](const Call& call) mutable -> Reply {
        if constexpr (kAnswer)
          return reply_like<Answer>(call_with<Own>(function, adapter_at<S>(storage), call, parameters));
        call_with<Own>(function, adapter_at<S>(storage), call, parameters);
        return {};
      };
      operation(index).effect = [effect, parameters](Lists& model, const Arguments& offsets) mutable {
        Contents contents;
        copy_contents(model, contents);
        OwnAnswer answer = answer_of(
            [&] { return call_with<Own>(effect, contents, numbers_of(offsets, parameters), parameters); });
        assign_contents(model, contents);
        return answer;
      };
    }
    return index;
  }

  template <class Meaning, class Own, class Holds>
  void add_precondition(std::size_t index, Holds holds) {
    static_assert(!kIsAllocator, "listcheck: an allocator's preconditions go in the adapter's admits()");
    using All = decltype(takes_of<Meaning, kModel, false>() + Own{});
    constexpr bool kFits =
        std::is_constructible_v<bool,
                                decltype(call_with<All>(holds, std::declval<const Contents&>(), {}, {}))>;
    static_assert(
        kFits || kIsAllocator,
        "listcheck: when() is given a function of const listcheck::Values& or const listcheck::Entries&, and "
        "the operation's arguments, that returns true or false");
    if constexpr (kFits) {
      operation(index).precondition = [holds, earlier = operation(index).precondition,
                                       parameters = subject_.bindings_[index].parameters](
                                          Lists& model, const Arguments& offsets) mutable {
        Contents contents;
        copy_contents(model, contents);
        return (!earlier || earlier(model, offsets)) &&
               static_cast<bool>(call_with<All>(holds, std::as_const(contents),
                                                numbers_of(offsets, parameters), parameters));
      };
    }
  }

  void tolerate(std::size_t index, Misuse misuses) { subject_.tolerate(index, misuses); }

  template <class Holds>
  void add_ensures_failed(std::size_t index, Holds holds) {
    subject_.bindings_[index].ensures_failed = condition_on<S>(subject_.storage_, holds);
  }

  template <class Size>
  void add_size(Size size) {
    using Type = std::remove_cvref_t<decltype(call_if_it_fits(size, std::declval<S&>()))>;
    static_assert(!kIsAllocator, "listcheck: size() is for a sequence or a table");
    static_assert(Number<Type>,
                  "listcheck: size() is given a function of the adapter that returns an integer");
    if constexpr (Number<Type>) {
      subject_.read_size_ = [storage = subject_.storage_, size]() mutable {
        return static_cast<Word>(call_if_it_fits(size, adapter_at<S>(storage)));
      };
    }
  }

  template <class Item>
  void add_item(Item item) {
    using Type = std::remove_cvref_t<decltype(call_if_it_fits(item, std::declval<S&>(), 0))>;
    static_assert(kModel == ModelKind::sequence, "listcheck: item() is for a sequence");
    static_assert(
        Number<Type>,
        "listcheck: item() is given a function of the adapter and a position that returns an integer");
    if constexpr (Number<Type>) {
      subject_.read_items_ = [storage = subject_.storage_, item](std::span<Element> items) mutable {
        for (Element& each : items)
          each.value =
              unsigned_word(call_if_it_fits(item, adapter_at<S>(storage), static_cast<int>(each.place)));
      };
    }
  }

  template <class Visit, class Walk>
  void add_entries(Walk walk) {
    constexpr bool kFits = std::is_invocable_v<Walk&, S&, Visit>;
    static_assert(kModel == ModelKind::table, "listcheck: entries() and keys() are for a table");
    static_assert(kFits,
                  "listcheck: entries() and keys() are given a function of the adapter and 'auto visit'");
    if constexpr (kFits) {
      subject_.entries_have_values_ = std::is_same_v<Visit, VisitEntry>;
      subject_.visit_entries_ = [storage = subject_.storage_, walk](EntryVisitor visitor) mutable {
        std::invoke(walk, adapter_at<S>(storage), Visit{visitor});
      };
    }
  }

  template <class Part>
  void add_arena(Part part) {
    constexpr bool kFits = requires(S & adapter) {
      std::as_bytes(std::span(call_if_it_fits(part, adapter)));
    };
    static_assert(kIsAllocator, "listcheck: arena() is for an allocator");
    static_assert(kFits,
                  "listcheck: arena() is given a function of the adapter that returns a std::span, or a "
                  "reference ('-> auto&') to an array");
    if constexpr (kFits) {
      subject_.arena_parts_.push_back(
          [storage = subject_.storage_, part]() mutable -> std::span<const std::byte> {
            return std::as_bytes(std::span(call_if_it_fits(part, adapter_at<S>(storage))));
          });
    }
  }

 private:
  Operation& operation(std::size_t index) { return subject_.spec_.operations[index]; }

  template <class Own>
  static constexpr void check_for_model() {
    static_assert(Own::count(Kind::list) + Own::count(Kind::new_node) == 0 &&
                      (kIsAllocator || Own::count(Kind::node) == 0),
                  "listcheck: this adapter has no lists and no nodes to take");
    static_assert(kModel == ModelKind::table || Own::count(Kind::key) == 0,
                  "listcheck: only a table has keys; take a_value or a_number");
    static_assert(kModel == ModelKind::sequence || Own::count(Kind::position) == 0,
                  "listcheck: only a sequence has positions");
    static_assert(!kIsAllocator || Own::count(Kind::value) == 0,
                  "listcheck: an allocator has no values; take a_number");
  }

  template <std::uint32_t kRow, class Own, class Function>
  std::size_t add_row(const OperationName& name, const Own& own, Function function) {
    constexpr BuiltIn kBuiltIn = kBuiltIns[kRow];
    constexpr bool kDoesNothing = kBuiltIn.name == "nothing";
    static_assert(kDoesNothing || Own::count(Kind::number) == Own::kKinds.size(),
                  "listcheck: a meaning of listcheck's can take more numbers; for the rest, write an effect");
    check_for_model<Own>();
    using All = decltype(TakesOfRow<kRow, false>{} + own);
    const std::size_t index = subject_.add_operation(name, kRow, own.parameters);
    const auto invoke = [storage = subject_.storage_, function,
                         parameters = subject_.bindings_[index].parameters](const Call& call) mutable {
      S& adapter = adapter_at<S>(storage);
      constexpr bool kFits =
          !std::is_same_v<decltype(call_with<All>(function, adapter, call, parameters)), NotCallable>;
      if constexpr (kFits || All::count(Kind::node) == 0) {
        return call_with<All>(function, adapter, call, parameters);
      } else {
        return call_with<All>(function, adapter, call, parameters, static_cast<std::size_t>(call.key()));
      }
    };
    using Result = std::invoke_result_t<std::remove_const_t<decltype(invoke)>&, const Call&>;
    constexpr bool kCallFits = !std::is_same_v<Result, NotCallable>;
    static_assert(
        kCallFits,
        "listcheck: the call must take the adapter, the meaning's variables in the order of the table of "
        "operations, and its own numbers. A block is a void*, and its old size may come last");
    constexpr bool kSaysNoMore = std::is_void_v<Result> || (!kDoesNothing && std::is_same_v<Result, bool>);
    if constexpr (kBuiltIn.gives == Gives::node) {
      static_assert(!kCallFits || std::is_pointer_v<Result>,
                    "listcheck: alloc and resize return the block's address, or null to refuse");
      if constexpr (std::is_pointer_v<Result>) bind<true>(index, invoke);
    } else {
      constexpr bool kIsChecked =
          kSaysNoMore || (kBuiltIn.gives >= Gives::number && (Number<Result> || MaybeNumber<Result>));
      static_assert(
          !kCallFits || kIsChecked,
          "listcheck: this meaning has no such answer, so it would go unchecked. Return nothing, or bool for "
          "success; or where it gives a value or a position, that, or a std::optional of it or a pointer to "
          "it");
      if constexpr (kIsChecked) bind<false>(index, invoke);
    }
    return index;
  }

  template <bool kGivesBlock, class Invoke>
  void bind(std::size_t index, Invoke invoke) {
    using Result = decltype(invoke(Call{}));
    constexpr bool kIsTruth = std::is_same_v<Result, bool>;
    operation(index).has_result = !std::is_void_v<Result> && !kIsTruth;
    operation(index).has_failed = !std::is_void_v<Result> && (kIsTruth || !Number<Result>);
    subject_.bindings_[index].perform = [invoke](const Call& call) mutable -> Reply {
      if constexpr (std::is_void_v<Result>) {
        invoke(call);
        return {};
      } else if constexpr (kIsTruth) {
        return {.failed = !invoke(call)};
      } else if constexpr (Number<Result>) {
        return {.result = unsigned_word(invoke(call))};
      } else if constexpr (kGivesBlock) {
        const auto address = reinterpret_cast<std::uintptr_t>(invoke(call));
        return {.result = address, .failed = address == 0};
      } else {
        const Result result = invoke(call);
        return {.result = result ? unsigned_word(*result) : 0, .failed = !result};
      }
    };
  }

  static Arguments numbers_of(Arguments offsets, std::span<const Parameter> parameters) {
    for (const Parameter& parameter : parameters) offsets[parameter] += static_cast<Word>(parameter.least);
    return offsets;
  }

  template <Kind K>
  static auto argument(Word word) {
    if constexpr (K == Kind::node) {
      return reinterpret_cast<void*>(static_cast<std::uintptr_t>(word));
    } else {
      return number_argument<S, K>(word);
    }
  }

  template <class All, class Function, class First, class... Last>
  static auto call_with(Function& function, First& first, const Arguments& arguments,
                        std::span<const Parameter> parameters, Last... last) {
    return call_with<All>(std::make_index_sequence<All::kKinds.size()>{}, function, first, arguments,
                          parameters, last...);
  }

  template <class All, std::size_t... I, class Function, class First, class... Last>
  static auto call_with(std::index_sequence<I...>, Function& function, First& first,
                        [[maybe_unused]] const Arguments& arguments,
                        [[maybe_unused]] std::span<const Parameter> parameters, Last... last) {
    return call_if_it_fits(function, first, argument<All::kKinds[I]>(arguments[parameters[I]])..., last...);
  }

  NodelessSubject& subject_;
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
