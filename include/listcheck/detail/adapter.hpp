// Makes a Subject of a user's adapter.
#pragma once

#include <listcheck/detail/native_subject.hpp>
#include <listcheck/detail/read_loop.hpp>
#include <listcheck/detail/traits.hpp>
#include <memory>
#include <new>

namespace listcheck::detail {

template <class S>
class Adapted final : public NativeSubject {
  using T = Traits<S>;
  using Handle = typename T::Handle;
  static constexpr Shape kShape = S::shape;
  static_assert(T::keeps_the_rules());

  template <class Member>
  static constexpr bool kHas = T::template kHas<Member>;

 public:
  explicit Adapted(const std::string& name) : NativeSubject(name, kShape, sizeof(S), alignof(S)) {
    description_.model = T::kModel;
    description_.free = T::kFree;
    description_.reserved = T::reserved_count();
    description_.counts_destructions = kHas<member::Destructions>;
    description_.watched.add_if(kHas<member::Invariant> || kHas<member::Ensures>, Property::assertion);
    for_each_of<Field, kFieldCount>([this]<Field F>() {
      if constexpr (T::template kReads<F>)
        description_.widths[static_cast<std::size_t>(F)] = T::template width<F>();
    });
    for_each_of<Action, kActionCount>([this]<Action A>() {
      if constexpr (T::template does<A>()) {
        Operation operation = T::template operation<A>();
        operation.has_requires = kHas<member::Admits>;
        add_operation(std::move(operation), kShape.tolerates);
      }
    });
    finish_description();
  }

  ~Adapted() override {
    if (adapter_ != nullptr) adapter_->~S();
  }

  // After reset.
  S& adapter() { return *adapter_; }

  Outcome reset() override {
    if (adapter_ != nullptr) std::exchange(adapter_, nullptr)->~S();
    wipe();
    adapter_ = new (storage_) S();
    if constexpr (kHas<member::Init>) adapter_->init();
    renew_handles();
    return {};
  }

  bool admits([[maybe_unused]] const Call& call) override {
    if constexpr (kHas<member::Admits>) return adapter_->admits(context(call));
    return true;
  }

  Outcome apply(const Call& call) override {
    Outcome outcome;
    for_each_of<Action, kActionCount>([&]<Action A>() __attribute__((always_inline)) {
      if constexpr (T::template does<A>()) {
        if (call.action == A) perform<A>(call, outcome);
      }
    });
    if constexpr (kHas<member::Destructions>)
      outcome.destroyed = static_cast<std::uint16_t>(adapter_->destructions());
    return outcome;
  }

  Word read(Field field, std::uint32_t index) override {
    Word word = 0;
    for_each_of<Field, kFieldCount>([&]<Field F>() {
      if constexpr (T::template kReads<F>) {
        if (field == F)
          word = to_word<F>(
              read_field<F>(*adapter_, index, from_word(is_node_field(F) ? handles_.nodes[index] : 0)));
      }
    });
    return word;
  }

  void observe(View& view) override {
    if (view.careful) return observe_plainly<Way::compared>(view);
#if defined(__x86_64__)
    if (has_avx2_)
      return view.sparse ? observe_with_avx2<Way::changes>(view) : observe_with_avx2<Way::all>(view);
#endif
    view.sparse ? observe_plainly<Way::changes>(view) : observe_plainly<Way::all>(view);
  }

  std::uint32_t bucket([[maybe_unused]] Word key) override {
    if constexpr (kHas<member::Bucket>) {
      // Out of range, it files the key somewhere, and the subject's own buckets disagree.
      return static_cast<std::uint32_t>(adapter_->bucket(static_cast<decltype(Arguments<S>::key)>(key))) %
             kShape.lists;
    }
    return 0;
  }

  bool assertions_hold([[maybe_unused]] const Call* call, [[maybe_unused]] bool refused,
                       [[maybe_unused]] const Census& census) override {
    if constexpr (kHas<member::Invariant>) {
      broken_assertion_ = "invariant()";
      if (!adapter_->invariant()) return false;
    }
    if constexpr (kHas<member::Ensures>) {
      if (call == nullptr || call->misuse) return true;
      Context after = context(*call);
      after.live = census.live();
      after.length = census.length(call->list);
      after.failed = refused;
      broken_assertion_ = "ensures()";
      return adapter_->ensures(std::as_const(after));
    }
    return true;
  }

 private:
  enum class Way { all, changes, compared };

  static Handle from_word(Word word) {
    if constexpr (T::kHasPointers) {
      return reinterpret_cast<Handle>(static_cast<std::uintptr_t>(word));
    } else {
      return static_cast<Handle>(word);
    }
  }

  template <class Link>
  static Word handle_word(Link link) {
    if constexpr (std::is_pointer_v<Link> || std::is_null_pointer_v<Link>) {
      return reinterpret_cast<std::uintptr_t>(link);
    } else {
      // Null may be -1 in one type and $FF in another.
      const auto number = static_cast<std::int64_t>(link);
      const bool is_null =
          link == static_cast<Link>(kShape.null) && !(T::kCountsHandles && T::is_counted_handle(number));
      return static_cast<Word>(is_null ? kShape.null : number);
    }
  }

  // The low bytes of to_word, without its test for null, which would keep the loop from vectorising.
  template <Field F, class Type>
  [[gnu::always_inline]] static auto to_cell(Type read) {
    using CellType = Unsigned<T::template width<F>()>;
    if constexpr (F == Field::used) {
      return static_cast<CellType>(static_cast<bool>(read));
    } else if constexpr (std::is_pointer_v<Type>) {
      return static_cast<CellType>(reinterpret_cast<std::uintptr_t>(read));
    } else {
      return static_cast<CellType>(static_cast<Unsigned<sizeof(Type)>>(read));
    }
  }

  template <Field F, class Type>
  static Word to_word(Type read) {
    if constexpr (holds_handles(F)) {
      return handle_word(read);
    } else {
      return to_cell<F>(read);
    }
  }

  template <Field F>
  [[gnu::always_inline]] static auto read_field(S& adapter, std::uint32_t index, Handle node) {
    Arguments<S> arguments;
    arguments.node = node;
    arguments.list = static_cast<int>(F == Field::entry ? index / kShape.capacity : index);
    arguments.index = static_cast<int>(F == Field::entry ? index % kShape.capacity : index);
    return FieldMember<F>::call(adapter, arguments);
  }

  [[gnu::always_inline]] Handle node_at(S& adapter, std::uint32_t slot) const {
    if constexpr (kHas<member::Handle>) {
      if constexpr (T::kHasPointers) {
        return const_cast<Handle>(adapter.handle(static_cast<int>(slot)));
      } else {
        return adapter.handle(static_cast<int>(slot));
      }
    } else if constexpr (T::kCountsHandles) {
      return static_cast<Handle>(kShape.first + std::int64_t{slot} * kShape.stride);
    } else {
      return from_word(handles_.nodes[slot]);
    }
  }

  void renew_handles() {
    for (std::uint32_t slot = 0; T::kFree != FreeKind::heap && slot < kShape.capacity; ++slot) {
      const Word counted = static_cast<Word>(kShape.first + std::int64_t{slot} * kShape.stride);
      set_handle(handles_.nodes[slot], T::kCountsHandles ? counted : handle_word(node_at(*adapter_, slot)));
    }
    if constexpr (kHas<member::Reserved>) {
      std::uint32_t place = kShape.capacity;
      for (const auto node : adapter_->reserved()) set_handle(handles_.nodes[place++], handle_word(node));
    }
    for (std::uint32_t list = 0; list < kShape.lists; ++list) {
      if constexpr (kHas<member::Null>) {
        set_handle(handles_.nulls[list], handle_word(adapter_->null(static_cast<int>(list))));
      } else {
        handles_.nulls[list] = static_cast<Word>(kShape.null);
      }
    }
    if constexpr (kHas<member::FreeNull>) {
      if (!handles_.free_null) handles_.free_null = 0;
      set_handle(*handles_.free_null, handle_word(adapter_->free_null()));
    } else if constexpr (!kHas<member::Null>) {
      handles_.free_null = static_cast<Word>(kShape.null);
    }
  }

  template <Action A>
  [[gnu::always_inline]] void perform(const Call& call, Outcome& outcome) {
    if constexpr (A == Action::map_iterate) {
      visited_.clear();
      static thread_local Adapted* visiting = nullptr;
      visiting = this;
      adapter_->iterate(+[](Handle node) { visiting->visit(handle_word(node)); });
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

  template <Field F>
  using CellOf = Unsigned<T::template width<F>()>;

  template <Field F>
  struct Reader {
    [[gnu::always_inline]] CellOf<F> operator()(std::size_t index) const {
      return to_cell<F>(
          read_field<F>(adapter, index, is_node_field(F) ? self.node_at(adapter, index) : Handle{}));
    }
    const Adapted& self;
    S& adapter;
  };

  template <Way W, Field F>
  [[gnu::always_inline]] void observe_entries(View& view, S& adapter) {
    constexpr Field kSize = F == Field::entry ? Field::size : Field::free_size;
    const Reader<F> read{*this, adapter};
    for (std::uint32_t list = 0; list < (F == Field::entry ? kShape.lists : 1); ++list) {
      // No further than the subject's own size: a wrong one shows in its own cell.
      const auto size =
          static_cast<std::uint32_t>(std::min<Word>(Reader<kSize>{*this, adapter}(list), kShape.capacity));
      const std::uint32_t first = list * kShape.capacity;
      if constexpr (W == Way::all)
        read_leading<CellOf<F>>(view.cells + view.column(F).offset, first, size, read);
      if constexpr (W == Way::changes) read_few_changes<CellOf<F>>(view, F, first, size, read);
      if constexpr (W == Way::compared) read_changes<CellOf<F>, false>(view, F, first, size, read);
    }
  }

  template <Way W, Field F>
  [[gnu::always_inline]] void observe_field(View& view, S& adapter) {
    constexpr std::uint32_t kCount = is_node_field(F) ? kShape.capacity : F <= Field::size ? kShape.lists : 1;
    constexpr std::uint32_t kDone = W == Way::changes && is_node_field(F) ? kBatchedNodes : 0;
    const Reader<F> read{*this, adapter};
    std::uint8_t* column = view.cells + view.column(F).offset;
    if constexpr (W == Way::all) read_blocks<CellOf<F>, kCount>(column, 0, kCount, read);
    if constexpr (W == Way::changes) read_few_changes<CellOf<F>>(view, F, kDone, kCount - kDone, read);
    if constexpr (W == Way::compared) read_changes<CellOf<F>, true>(view, F, 0, kCount, read);
    if constexpr (is_node_field(F) && kHas<member::Reserved>) {
      std::size_t index = kShape.capacity;
      for (const auto node : adapter.reserved()) {
        const CellOf<F> held = to_cell<F>(read_field<F>(adapter, index, from_word(handle_word(node))));
        std::memcpy(column + index * sizeof held, &held, sizeof held);
        if constexpr (W == Way::changes) view.mark(view.column(F).offset + index * sizeof held);
        ++index;
      }
    }
  }

  static constexpr std::uint32_t kBatchedNodes = kShape.capacity / kNodesPerBatch * kNodesPerBatch;

  [[gnu::always_inline]] void observe_batches(View& view, S& adapter) {
    for (std::uint32_t first = 0; first < kBatchedNodes; first += kNodesPerBatch) {
      for_each_of<Field, kFieldCount>([&]<Field F>() __attribute__((always_inline)) {
        if constexpr (is_node_field(F) && T::template kReads<F>)
          read_few_changes<CellOf<F>>(view, F, first, kNodesPerBatch, Reader<F>{*this, adapter});
      });
    }
  }

  template <Way W>
  [[gnu::always_inline]] void observe_as(View& view) {
    S& adapter = *adapter_;
    if constexpr (W == Way::changes) observe_batches(view, adapter);
    for_each_of<Field, kFieldCount>([&]<Field F>() __attribute__((always_inline)) {
      if constexpr (T::template kReads<F> && (F == Field::entry || F == Field::free_entry)) {
        observe_entries<W, F>(view, adapter);
      } else if constexpr (T::template kReads<F>) {
        observe_field<W, F>(view, adapter);
      }
    });
  }

  // A function for each way, so that the short one does not pay for the others' registers.
  template <Way W>
  [[gnu::noinline]] void observe_plainly(View& view) {
    observe_as<W>(view);
  }

#if defined(__x86_64__)
  template <Way W>
  [[gnu::target("avx2"), gnu::noinline]] void observe_with_avx2(View& view) {
    observe_as<W>(view);
  }
  const bool has_avx2_ = __builtin_cpu_supports("avx2");
#endif

  S* adapter_ = nullptr;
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
