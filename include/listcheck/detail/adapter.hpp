// Makes a Subject of a user's adapter.
#pragma once

#include <listcheck/detail/adapter_reader.hpp>
#include <listcheck/detail/native_subject.hpp>
#include <memory>
#include <new>

namespace listcheck::detail {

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
  explicit Adapted(const std::string& name) : NativeSubject(name, kShape, sizeof(S), alignof(S)) {
    description_.model = T::kModel;
    description_.free = T::kFree;
    description_.reserved = T::reserved_count();
    description_.counts_destructions = kHas<member::Destructions>;
    description_.has_destructor = !std::is_trivially_destructible_v<S>;
    description_.watched.add_if(kHas<member::Invariant> || kHas<member::Ensures>, Property::assertion);
    for_each_of<Field, kFieldCount>([this]<Field F>() {
      if constexpr (T::template kReads<F>) {
        description_.widths[static_cast<std::size_t>(F)] = T::template width<F>();
        if constexpr (std::is_signed_v<FieldType<F>>)
          description_.signed_bits[static_cast<std::size_t>(F)] = 8 * sizeof(FieldType<F>);
      }
    });
    AdapterExtras extras{
        T::kHasPointers,      kHas<member::Handle>,  kHas<member::Null>,         kHas<member::FreeNull>,
        kHas<member::Bucket>, kHas<member::Ensures>, has_result<member::Init>(), {}};
    for_each_of<Action, kActionCount>([&]<Action A>() {
      if constexpr (T::template does<A>()) {
        Operation operation = T::template operation<A>();
        operation.has_requires = kHas<member::Admits>;
        add_operation(std::move(operation), kShape.tolerates);
        extras.unread_results.add_if(
            has_result<typename T::template MemberOf<A>>() && !T::template reads_result<A>(), A);
      }
    });
    for_each_of<Action, kActionCount>([this]<Action A>() {
      if constexpr (facts(A).model != T::kModel && T::template MemberOf<A>::template kNamed<S>)
        note_if_never_run(A);
    });
    finish_description(kShape, extras);
  }

  ~Adapted() override {
    if (adapter_ != nullptr) adapter_->~S();
  }

  // After reset.
  S& adapter() { return *adapter_; }

  Outcome reset() override {
    tear_down();
    wipe();
    adapter_ = new (storage_) S();
    if constexpr (kHas<member::Init>) adapter_->init();
    renew_handles();
    leave();
    return {};
  }

  void tear_down() override {
    if (adapter_ != nullptr) std::exchange(adapter_, nullptr)->~S();
  }

  bool admits([[maybe_unused]] const Call& call) override {
    if constexpr (kHas<member::Admits>) {
      enter("admits()");
      return leave_with<bool>(adapter_->admits(context(call)));
    }
    return true;
  }

  Outcome apply(const Call& call) override { return performer(call.action)(*this, call); }

  Performer performer(Action action) const override {
    Performer found = nullptr;
    for_each_of<Action, kActionCount>([&]<Action A>() {
      if constexpr (T::template does<A>()) {
        if (action == A) found = &apply_as<A>;
      }
    });
    return found;
  }

  Word read(Field field, std::uint32_t index) override {
    enter(field, index);
    return leave_with(reader().read(field, index));
  }

  void observe(View& view) override {
#if defined(__x86_64__)
    if (view.has_avx2 && watcher_ == nullptr) return observe_with_avx2(view);
#endif
    enter(view);
    observe_anywhere(view);
    leave();
  }

  Matcher matcher(const View& view) const override {
    if (watcher_ != nullptr) return &matches_watched;
    if (view.careful) return &matches_carefully;
#if defined(__x86_64__)
    if (view.has_avx2) return &matches_with_avx2;
#endif
    return &matches_anywhere;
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

  std::uint32_t bucket([[maybe_unused]] Word key) override {
    if constexpr (kHas<member::Bucket>) {
      enter("bucket", key);
      const auto bucket = leave_with(adapter_->bucket(static_cast<decltype(Arguments<S>::key)>(key)));
      // Out of range, it files the key somewhere, and the subject's own buckets disagree.
      return static_cast<std::uint32_t>(bucket) % kShape.lists;
    }
    return 0;
  }

  bool assertions_hold([[maybe_unused]] const Call* call, [[maybe_unused]] bool refused,
                       [[maybe_unused]] const Census& census) override {
    if constexpr (kHas<member::Invariant>) {
      broken_assertion_ = "invariant()";
      enter(broken_assertion_);
      if (!leave_with(static_cast<bool>(adapter_->invariant()))) return false;
    }
    if constexpr (kHas<member::Ensures>) {
      if (call == nullptr || call->misuse) return true;
      Context after = context(*call);
      after.live = census.live();
      after.length = census.length(call->list);
      after.failed = refused;
      broken_assertion_ = "ensures()";
      enter(broken_assertion_);
      return leave_with<bool>(adapter_->ensures(std::as_const(after)));
    }
    return true;
  }

 private:
  template <class Member>
  static constexpr bool has_result() {
    if constexpr (kHas<Member>) return !std::is_void_v<typename T::template Returned<Member>>;
    return false;
  }
  static Handle from_word(Word word) { return Reader::from_word(word); }
  static Word handle_word(auto link) { return Reader::handle_word(link); }
  [[gnu::always_inline]] Reader reader() const { return {*adapter_, handles_.nodes.data()}; }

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
      for (const auto node : adapter_->reserved()) set_handle(handles_.nodes[place++], handle_word(node));
    }
    for (std::uint32_t list = 0; list < kShape.lists; ++list) {
      if constexpr (kHas<member::Null>) {
        enter("null", Word{list});
        set_handle(handles_.nulls[list], handle_word(adapter_->null(static_cast<int>(list))));
      } else {
        handles_.nulls[list] = static_cast<Word>(kShape.null);
      }
    }
    if constexpr (kHas<member::FreeNull>) {
      enter("free_null()");
      if (!handles_.free_null) handles_.free_null = 0;
      set_handle(*handles_.free_null, handle_word(adapter_->free_null()));
    } else if constexpr (!kHas<member::Null>) {
      handles_.free_null = static_cast<Word>(kShape.null);
    }
  }

  template <Action A>
  static Outcome apply_as(Subject& subject, const Call& call) {
    auto& self = static_cast<Adapted&>(subject);
    Outcome outcome;
    self.template perform<A>(call, outcome);
    if constexpr (kHas<member::Destructions>) {
      self.enter("destructions()");
      outcome.destroyed = self.leave_with(static_cast<std::uint16_t>(self.adapter_->destructions()));
    }
    return outcome;
  }

  template <Action A>
  [[gnu::always_inline]] void perform(const Call& call, Outcome& outcome) {
    if constexpr (A == Action::map_iterate) {
      visited_.clear();
      static thread_local Adapted* visiting = nullptr;
      visiting = this;
      adapter_->iterate(+[](Handle node) { visiting->visit(handle_word(node)); });
      // It lies among the user's variables, where a proof would refuse a pointer to the heap.
      visiting = nullptr;
    } else {
      using Member = typename T::template MemberOf<A>;
      using Result = typename T::template Returned<Member>;
      const Arguments<S> arguments{.list = static_cast<int>(call.list),
                                   .from = static_cast<int>(call.from),
                                   .node = from_word(call.node),
                                   .at = from_word(call.at),
                                   .value = static_cast<decltype(Arguments<S>::value)>(call.value),
                                   .key = static_cast<decltype(Arguments<S>::key)>(call.key)};
      if constexpr (std::is_same_v<std::remove_cvref_t<Result>, bool>) {
        outcome.failed = !Member::call(*adapter_, arguments);
      } else if constexpr (!facts(A).gives_node || std::is_void_v<Result>) {
        static_cast<void>(Member::call(*adapter_, arguments));
      } else if constexpr (Optional<Result>) {
        const auto result = Member::call(*adapter_, arguments);
        outcome.failed = !result.has_value();
        if (result.has_value()) outcome.result = handle_word(*result);
      } else {
        outcome.result = handle_word(Member::call(*adapter_, arguments));
        outcome.failed =
            outcome.result == handles_.nulls[call.list] || (T::kHasPointers && outcome.result == 0);
      }
    }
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
  static bool matches_watched(Subject& subject, const View& view) {
    auto& self = static_cast<Adapted&>(subject);
    self.enter(view);
    return self.leave_with(view.careful ? matches_carefully(subject, view) : matches_anywhere(subject, view));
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

  S* adapter_ = nullptr;
  NodeCopy node_copy_;
  bool is_one_array_ = false;
};

template <class S>
std::unique_ptr<Subject> make_native(const std::string& name) {
  constexpr bool kHasShape = requires { typename std::bool_constant<Shape(S::shape).caller_nodes>; };
  static_assert(kHasShape,
                "listcheck: an adapter needs 'static constexpr listcheck::Shape shape{.capacity = ...};'");
  if constexpr (kHasShape) return std::make_unique<Adapted<S>>(name);
  return nullptr;
}

}  // namespace listcheck::detail
