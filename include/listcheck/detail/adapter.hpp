// Makes a Subject of a user's adapter that has nodes.
#pragma once

#include <listcheck/detail/adapter_reader.hpp>
#include <listcheck/detail/common_members.hpp>

namespace listcheck::detail {

// Under ASan a subject is always read carefully, and the bulk readers would be most of an adapter's compile
// time. Our own sanitized tests ask for them.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LISTCHECK_DETAIL_HAS_ASAN
#endif
#endif
#if (defined(__SANITIZE_ADDRESS__) || defined(LISTCHECK_DETAIL_HAS_ASAN)) && \
    !defined(LISTCHECK_DETAIL_ALL_READERS)
constexpr bool kReadsInBulk = false;
#else
constexpr bool kReadsInBulk = true;
#endif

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
  explicit Adapted(const std::string& name) : NativeSubject(name, kShape, common_members<S>()) {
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

  Outcome apply(const Call& call) override {
    if constexpr (kHas<member::Destructions>) {
      Outcome outcome = bindings_[call.operation].perform(call);
      enter("destructions()");
      outcome.destroyed = leave_with(static_cast<std::uint16_t>(adapter().destructions()));
      return outcome;
    }
    return bindings_[call.operation].perform(call);
  }

  Word read(Field field, std::uint32_t index) override {
    enter(field, index);
    return leave_with(reader().read(field, index));
  }

  void observe(View& view) override {
    if constexpr (!kReadsInBulk) {
      observe_compared_cells(view);
    } else {
#if defined(__x86_64__) && defined(__OPTIMIZE__)
      if (view.has_avx2 && watcher_ == nullptr) return observe_with_avx2(view);
#endif
      enter(view);
      observe_anywhere(view);
      leave();
    }
  }

  Matcher matcher(const View& view) const override {
    if (watcher_ != nullptr) return &matches_watched;
#if defined(__x86_64__) && defined(__OPTIMIZE__)
    if constexpr (kReadsInBulk) {
      if (view.has_avx2 && !view.careful) return &matches_with_avx2;
    }
#endif
    return plain_matcher(view);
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

  static Handle from_word(Word word) { return Reader::from_word(word); }
  static Word handle_word(auto link) { return Reader::handle_word(link); }
  [[gnu::always_inline]] Reader reader() const { return {adapter(), handles_.nodes.data()}; }

  void renew_handles() {
    for (std::uint32_t slot = 0; T::kFree != FreeKind::heap && slot < kShape.capacity; ++slot) {
      if constexpr (kHas<member::Handle>) enter("handle", Word{slot});
      const Word counted = static_cast<Word>(kShape.first + std::int64_t{slot} * kShape.stride);
      set_handle(handles_.nodes[slot], T::kCountsHandles ? counted : handle_word(reader().node_at(slot)));
    }
    is_one_array_ = Reader::kMayCopyNodes;
    for (std::uint32_t slot = 0; is_one_array_ && slot < kShape.capacity; ++slot)
      is_one_array_ = handles_.nodes[slot] == handles_.nodes[0] + slot * Reader::node_bytes();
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
          with_visitor([this](auto visit) { static_cast<void>(adapter().iterate(visit)); });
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
    bindings_[index].perform = [&nulls = handles_.nulls, invoke](const Call& call) mutable -> Outcome {
      static_cast<void>(nulls);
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
        return {.result = node, .failed = node == nulls[call.list()] || (T::kHasPointers && node == 0)};
      }
    };
  }

  [[gnu::always_inline]] static Reader reader_of(Subject& subject) {
    return static_cast<Adapted&>(subject).reader();
  }
  [[gnu::noinline]] static bool matches_carefully(Subject& subject, const View& view) {
    return reader_of(subject).template matches<16, true>(view);
  }
  [[gnu::noinline]] static bool matches_anywhere(Subject& subject, const View& view) {
    return reader_of(subject).template matches<16, false>(view);
  }
  static Matcher plain_matcher([[maybe_unused]] const View& view) {
    if constexpr (kReadsInBulk) {
      if (!view.careful) return &matches_anywhere;
    }
    return &matches_carefully;
  }
  static bool matches_watched(Subject& subject, const View& view) {
    auto& self = static_cast<Adapted&>(subject);
    self.enter(view);
    return self.leave_with(plain_matcher(view)(subject, view));
  }
  [[gnu::noinline]] void observe_anywhere(View& view) { reader().template observe<16>(view, node_copy()); }

#if defined(__x86_64__)
  [[gnu::target("avx2")]] static bool matches_with_avx2(Subject& subject, const View& view) {
    return reader_of(subject).template matches<32, false>(view);
  }
  [[gnu::target("avx2")]] void observe_with_avx2(View& view) {
    reader().template observe<32>(view, node_copy());
  }
#endif

  NodeCopy* node_copy() { return is_one_array_ ? &node_copy_ : nullptr; }

  NodeCopy node_copy_;
  bool is_one_array_ = false;
};

}  // namespace listcheck::detail
