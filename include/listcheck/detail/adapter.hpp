// Makes a Subject of a user's adapter that has nodes.
#pragma once

#include <listcheck/detail/adapter_reader.hpp>
#include <listcheck/detail/common_members.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class S>
class Binder;

template <class S>
class Adapted final : public NativeSubject {
  using T = Traits<S>;
  using Handle = typename T::Handle;
  using Reader = AdapterReader<S>;
  static constexpr Shape kShape = S::shape;
  static_assert(T::keeps_the_rules());

  template <class Member>
  static constexpr bool kHas = T::template kHas<Member>;
  template <Field F>
  using FieldType = std::remove_cvref_t<typename T::template Returned<FieldMember<F>>>;

 public:
  explicit Adapted(const std::string& name) : NativeSubject(name, kShape, members()) {
    spec_.model = T::kModel;
    spec_.free = T::kFree;
    spec_.reserved = T::reserved_count();
    spec_.counts_destructions = kHas<member::Destructions>;
    for_each_of<Field, kFieldCount>([this]<Field F>() {
      if constexpr (T::template kReads<F>) {
        spec_.widths[static_cast<std::size_t>(F)] = T::template width<F>();
        if constexpr (std::is_signed_v<FieldType<F>>)
          spec_.signed_bits[static_cast<std::size_t>(F)] = 8 * sizeof(FieldType<F>);
      }
    });
    AdapterExtras extras{
        T::kHasPointers, kHas<member::Handle>, kHas<member::Null>, kHas<member::FreeNull>, {}};
    for_each_operation_member<kShape.caller_nodes>([&]<class Member>() {
      if constexpr (Member::kBuiltIn.model == T::kModel) bind_member<Member>(extras);
    });
    if constexpr (T::kAddsOperations) add_operations(Operations<S>(*this));
    for_each_operation_member<kShape.caller_nodes>([this]<class Member>() {
      if constexpr (Member::kBuiltIn.model != T::kModel && Member::template kNamed<S>)
        note_if_never_run(Member::kName);
    });
    finish_spec();
    node_handles_ = handles_.nodes.data();
    note_unused(kShape, std::move(extras));
  }

  // After reset.
  [[gnu::always_inline]] S& adapter() const { return adapter_at<S>(storage_); }

  Outcome reset() override {
    renew_adapter();
    renew_handles();
    leave();
    return {};
  }

  Word read(Field field, std::uint32_t index) override {
    enter(field, index);
    return leave_with(reader().read(field, index));
  }

  void observe(View& view) override {
    enter(view);
    reader().observe(view);
    leave();
  }

  bool can_hold(Field field, Word handle) const override {
    bool fits = true;
    for_each_of<Field, kFieldCount>([&]<Field F>() {
      if constexpr (T::template kReads<F> && holds_handles(F) && !T::kHasPointers) {
        if (field == F) fits = handle_word(static_cast<FieldType<F>>(handle)) == handle;
      }
    });
    return fits;
  }

 private:
  friend class Binder<S>;

  static CommonMembers members() {
    CommonMembers members = common_members<S>();
    if constexpr (kHas<member::Destructions>) {
      members.destructions = [](void* storage) {
        return static_cast<std::uint16_t>(adapter_at<S>(storage).destructions());
      };
    }
    return members;
  }

  static Handle from_word(Word word) { return Reader::from_word(word); }
  static Word handle_word(auto link) { return Reader::handle_word(link); }
  [[gnu::always_inline]] Reader reader() const { return {adapter(), node_handles_}; }

  void renew_handles() {
    for (std::uint32_t slot = 0; T::kFree != FreeKind::heap && slot < kShape.capacity; ++slot) {
      if constexpr (kHas<member::Handle>) enter("handle", Word{slot});
      const Word counted = static_cast<Word>(kShape.first + std::int64_t{slot} * kShape.stride);
      set_handle(node_handles_[slot], T::kCountsHandles ? counted : handle_word(reader().node_at(slot)));
    }
    if constexpr (kHas<member::Reserved>) {
      enter("reserved()");
      std::uint32_t place = kShape.capacity;
      for (const auto node : adapter().reserved()) set_handle(handles_.nodes[place++], handle_word(node));
    }
    for (std::uint32_t list = 0; list < kShape.lists; ++list) {
      if constexpr (kHas<member::Null>) {
        enter("null", Word{list});
        set_handle(handles_.nulls[list], handle_word(adapter().null(static_cast<int>(list))));
      } else {
        handles_.nulls[list] = static_cast<Word>(kShape.null);
      }
    }
    if constexpr (kHas<member::FreeNull>) {
      enter("free_null()");
      if (!handles_.free_null) handles_.free_null = 0;
      set_handle(*handles_.free_null, handle_word(adapter().free_null()));
    } else if constexpr (!kHas<member::Null>) {
      handles_.free_null = static_cast<Word>(kShape.null);
    }
  }

  template <class Member>
  void bind_member(AdapterExtras& extras) {
    if constexpr (kHas<Member>) {
      constexpr Gives kGives = Member::kBuiltIn.gives;
      const std::size_t index = add_member(Member::kRow);
      using Result = typename T::template Returned<Member>;
      // Whatever else it returns could mean several things.
      constexpr bool kIsRead = kGives == Gives::node ||
                               (kGives != Gives::nodes && std::is_same_v<std::remove_cvref_t<Result>, bool>);
      if (!kIsRead && !std::is_void_v<Result>) extras.unread_results.emplace_back(Member::kName);
      if constexpr (kGives == Gives::node)
        T::template check_node_result<Member::kBuiltIn.growth == Growth::allocates, Result>();
      bind(index, [this](const Call& call) -> std::conditional_t<kIsRead, std::remove_cvref_t<Result>, void> {
        if constexpr (kGives == Gives::nodes) {
          with_visitor([this](auto visitor) { static_cast<void>(adapter().iterate(visitor)); });
        } else if constexpr (kIsRead) {
          return Member::call(adapter(), member_arguments(call));
        } else {
          static_cast<void>(Member::call(adapter(), member_arguments(call)));
        }
      });
    }
  }

  static MemberArguments<S> member_arguments(const Call& call) {
    return {.list = static_cast<int>(call.list()),
            .from = static_cast<int>(call.from()),
            .node = from_word(call[Variable::node]),
            .at = from_word(call[Variable::at]),
            .value = static_cast<decltype(MemberArguments<S>::value)>(call.value()),
            .key = static_cast<decltype(MemberArguments<S>::key)>(call.key())};
  }

  // The visitor is a plain function, which C code can take too.
  template <class Walk>
  auto with_visitor(Walk walk) {
    static thread_local Adapted* visiting = nullptr;
    // It lies among the user's variables, where a proof would refuse a pointer to the heap.
    struct Reset {
      ~Reset() { visiting = nullptr; }
    } reset;
    visiting = this;
    visited_.clear();
    return walk(+[](Handle node) { visiting->visit(handle_word(node)); });
  }

  // `invoke(call)` returns nothing, whether it succeeded, or a node.
  template <class Invoke>
  void bind(std::size_t index, Invoke invoke) {
    using Result = decltype(invoke(Call{}));
    spec_.operations[index].has_result = HandleType<Plain<Result>>;
    spec_.operations[index].has_failed = !std::is_void_v<Result>;
    bindings_[index].fails_by_null = HandleType<Plain<Result>> && !Optional<Result>;
    bindings_[index].perform = [invoke](const Call& call) mutable -> Reply {
      if constexpr (std::is_void_v<Result>) {
        invoke(call);
        return {};
      } else if constexpr (std::is_same_v<Result, bool>) {
        return {.failed = !invoke(call)};
      } else if constexpr (Optional<Result>) {
        const Result result = invoke(call);
        return {.result = result.has_value() ? handle_word(*result) : 0, .failed = !result.has_value()};
      } else {
        const Word node = handle_word(invoke(call));
        return {.result = node, .failed = T::kHasPointers && node == 0};
      }
    };
  }

  Word* node_handles_ = nullptr;  // into handles_, so that reading one is glue
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
