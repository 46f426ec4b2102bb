// What an adapter is, worked out from its members, and the rules that it must keep.
#pragma once

#include <algorithm>
#include <listcheck/detail/members.hpp>
#include <listcheck/detail/subject_spec.hpp>
#include <utility>

namespace listcheck::detail {

template <class Enum, std::size_t... I>
[[gnu::always_inline]] constexpr void for_each_in(auto visit, std::index_sequence<I...>) {
  (visit.template operator()<static_cast<Enum>(I)>(), ...);
}

// Calls visit.template operator()<E>() for each of the first `Count` members of an enumeration.
template <class Enum, std::size_t Count>
[[gnu::always_inline]] constexpr void for_each_of(auto visit) {
  for_each_in<Enum>(visit, std::make_index_sequence<Count>{});
}

constexpr bool holds_handles(Field field) {
  return !EnumSet<Field>{Field::value, Field::key,        Field::used,
                         Field::size,  Field::live_count, Field::free_size}
              .has(field);
}

template <class S>
struct Traits {
  using Handle = HandleOf<S>;
  static constexpr Shape kShape = S::shape;

  template <class Member>
  static constexpr bool kHas = Member::template found<S>();
  template <class Member>
  using Returned = decltype(Member::call(std::declval<S&>(), std::declval<const MemberArguments<S>&>()));

  template <Field F>
  static constexpr bool kReads = kHas<FieldMember<F>>;

  static constexpr bool kAddsOperations = requires { &S::listcheck_operations; };

  // Whether the adapter has a member with the name of such an operation.
  static constexpr bool names_any(auto matches) {
    bool any = false;
    for_each_operation_member<kShape.caller_nodes>([&]<class Member>() {
      constexpr bool kIsCallable = requires(S & s, const MemberArguments<S>& a) { Member::call(s, a); };
      any |= (kIsCallable || Member::template kNamed<S>)&&matches(Member::kBuiltIn);
    });
    return any;
  }
  static constexpr bool names_insertion(ModelKind model) {
    return names_any([=](const BuiltIn& each) {
      return each.model == model && each.growth == Growth::allocates && each.parameter_count() < 3;
    });
  }

  // By the member that allocates. Where listcheck_operations adds that, by the fields.
  static constexpr ModelKind kModel = [] {
    for (const ModelKind model : {ModelKind::lists, ModelKind::map, ModelKind::pool}) {
      if (names_insertion(model)) return model;
    }
    if constexpr (kAddsOperations) {
      if (kReads<Field::key> || kHas<member::Bucket>) return ModelKind::map;
      if (kReads<Field::head> || kReads<Field::tail> || kReads<Field::size> || kShape.lists > 1 ||
          names_any([](const BuiltIn& each) { return each.model == ModelKind::lists; }))
        return ModelKind::lists;
    }
    return ModelKind::pool;
  }();

  static constexpr bool kHasPointers = std::is_pointer_v<Handle>;
  static constexpr bool kCountsHandles = !kHasPointers && !kHas<member::Handle>;
  static constexpr FreeKind kFree = kShape.caller_nodes                     ? FreeKind::caller
                                    : kHasPointers && !kHas<member::Handle> ? FreeKind::heap
                                    : kReads<Field::free_head>              ? FreeKind::list
                                    : kReads<Field::free_entry>             ? FreeKind::stack
                                                                            : FreeKind::unknown;

  static constexpr std::uint32_t reserved_count() {
    if constexpr (kHas<member::Reserved>) {
      using Reserved = Plain<Returned<member::Reserved>>;
      constexpr bool kIsArray = requires { std::tuple_size<Reserved>::value; };
      static_assert(kIsArray, "listcheck: reserved() must give a std::array of handles");
      if constexpr (kIsArray) return std::tuple_size_v<Reserved>;
    }
    return 0;
  }

  static constexpr bool is_counted_handle(std::int64_t number) {
    const std::int64_t offset = number - kShape.first;
    return kShape.stride > 0 && offset >= 0 && offset % kShape.stride == 0 &&
           offset / kShape.stride < kShape.capacity;
  }

  template <class Result>
  static constexpr bool kIsHandle =
      HandleType<Plain<Result>>&& std::is_pointer_v<Plain<Result>> == kHasPointers;

  // The rules for what an operation that allocates, pops or finds returns.
  template <bool kAllocates, class Result>
  static constexpr void check_node_result() {
    constexpr bool kGivesHandle = HandleType<Plain<Result>>;
    static_assert(std::is_void_v<Result> || std::is_same_v<Plain<Result>, bool> || kIsHandle<Result>,
                  "listcheck: an operation that allocates, pops or finds returns a handle, a std::optional "
                  "of one, bool or nothing");
    static_assert(!kGivesHandle || Optional<Result> || !kCountsHandles || kHas<member::Null> ||
                      !is_counted_handle(kShape.null),
                  "listcheck: shape.null is also a node; set shape.first or shape.null");
    static_assert(kFree != FreeKind::heap || !kAllocates || kGivesHandle,
                  "listcheck: without handle(index), an operation that allocates must return its node");
    constexpr bool kShowsNewNodes = kFree != FreeKind::unknown || kReads<Field::head> ||
                                    kReads<Field::tail> || kReads<Field::entry> || kReads<Field::used>;
    constexpr bool kNeedsNodes =
        kAddsOperations || kReads<Field::value> || kReads<Field::key> ||
        names_any([](const BuiltIn& each) { return each.model == kModel && each.gives == Gives::same_node; });
    static_assert(!kAllocates || kGivesHandle || kShowsNewNodes || !kNeedsNodes,
                  "listcheck: nothing shows which node an allocation took; return its handle, or give "
                  "head, entry, used, or a free list or stack");
  }

  // The bytes of a field's cells: as many as it is read with, or more where the model's numbers need them.
  template <Field F>
  static constexpr std::size_t width() {
    using Type = std::remove_cvref_t<Returned<FieldMember<F>>>;
    if constexpr (F == Field::used) {
      static_assert(std::is_constructible_v<bool, Type>,
                    "listcheck: used(node) must give something that is true or false");
      return 1;
    } else if constexpr (holds_handles(F)) {
      static_assert(
          HandleType<Type> && std::is_pointer_v<Type> == kHasPointers,
          "listcheck: head, tail, next, prev and entry must all give handles: either integers or pointers");
      if constexpr (kCountsHandles && HandleType<Type> && !std::is_pointer_v<Type>) check_link_type<Type>();
      return sizeof(Type);
    } else {
      static_assert(Number<Type>, "listcheck: value, key and the sizes must give integers");
      const std::uint32_t bits = F == Field::value ? kShape.value_bits
                                 : F == Field::key ? kShape.key_bits
                                                   : std::bit_width(kShape.capacity);
      return std::max<std::size_t>(sizeof(Type), std::bit_ceil((bits + 7) / 8));
    }
  }

  static constexpr bool keeps_the_rules() {
    static_assert(kShape.lists >= 1 && kShape.lists <= kMostLists,
                  "listcheck: shape.lists must be from 1 to 4,096");
    static_assert(kShape.stride >= 1, "listcheck: shape.stride must be at least 1");
    static_assert(HandleType<Handle>, "listcheck: handles must be integers or pointers");
    static_assert(kAddsOperations || names_insertion(kModel),
                  "listcheck: an adapter needs an operation that allocates: push_front, push_back, "
                  "insert_sorted, alloc or insert");
    static_assert(kModel != ModelKind::pool || kShape.lists == 1,
                  "listcheck: a pool has no lists; leave shape.lists out");
    static_assert(kModel != ModelKind::map || kShape.lists == 1 || kHas<member::Bucket>,
                  "listcheck: a map with several buckets needs bucket(key)");
    static_assert(
        kModel == ModelKind::pool || !kReads<Field::next> || kReads<Field::head> || kFree == FreeKind::list,
        "listcheck: next(node) needs head(list), where the walk starts");
    static_assert(
        !kReads<Field::entry> || (kReads<Field::size> && kShape.lists * kShape.capacity <= kMostEntries),
        "listcheck: entry(list, index) needs size(list), and at most 4,194,304 entries in all");
    static_assert(!kReads<Field::free_entry> || kReads<Field::free_size>,
                  "listcheck: free_entry(index) needs free_size()");
    static_assert(!kReads<Field::free_head> || kReads<Field::next> || kReads<Field::free_next>,
                  "listcheck: free_head() needs next(node) or free_next(node)");
    static_assert(kFree == FreeKind::list || !(kReads<Field::free_head> || kReads<Field::free_tail> ||
                                               kReads<Field::free_next> || kReads<Field::free_prev>),
                  "listcheck: a free list needs free_head(), nodes that the subject chooses and, for "
                  "pointers, handle(index)");
    static_assert(kFree == FreeKind::list || kFree == FreeKind::stack ||
                      (kShape.reuse == Reuse::any && !kReads<Field::free_size>),
                  "listcheck: shape.reuse and free_size() need a free list or a free stack");
    static_assert(!kShape.caller_nodes || !kHasPointers || kHas<member::Handle>,
                  "listcheck: with shape.caller_nodes, handle(index) must give the nodes to supply");
    static_assert(kFree != FreeKind::heap ||
                      !(kReads<Field::used> || (kShape.tolerates | Misuse::free_node) == kShape.tolerates),
                  "listcheck: without handle(index) free nodes are gone, so there is no used(node) and no "
                  "Misuse::free_node");
    static_assert(!kShape.value_from_subject || kReads<Field::value>,
                  "listcheck: shape.value_from_subject needs value(node)");
    return true;
  }

 private:
  template <class Type>
  static constexpr void check_link_type() {
    constexpr std::int64_t kLast = kShape.first + (std::int64_t{kShape.capacity} - 1) * kShape.stride;
    constexpr auto stored = [](std::int64_t number) {
      return static_cast<std::int64_t>(static_cast<Type>(number));
    };
    static_assert(
        stored(kShape.first) == kShape.first && stored(kLast) == kLast,
        "listcheck: a link's type is too narrow for the handles that shape.first and shape.capacity give");
    // A free stack holds no null.
    static_assert(kHas<member::Null> || !(kReads<Field::head> || kReads<Field::free_head>) ||
                      !is_counted_handle(stored(kShape.null)),
                  "listcheck: shape.null is also a node; set shape.first or shape.null");
  }
};

}  // namespace listcheck::detail
