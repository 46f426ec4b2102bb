// The members that an adapter may have, and how each is found and called.
#pragma once

#include <concepts>
#include <listcheck/detail/built_ins.hpp>
#include <listcheck/detail/shapes.hpp>
#include <optional>
#include <type_traits>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class T>
struct Unwrapped {
  using type = T;
};
template <class T>
struct Unwrapped<std::optional<T>> : Unwrapped<T> {};
template <class T>
struct Unwrapped<const T*> : Unwrapped<T*> {};

// Without reference, optional or the const of what it points at.
template <class T>
using Plain = typename Unwrapped<std::remove_cvref_t<T>>::type;

template <class T>
concept Optional = requires {
  std::declval<T>().has_value();
};

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// A std::optional of a number, or a pointer to one.
template <class T>
concept MaybeNumber = Number<std::remove_cvref_t<decltype(*std::declval<T>())>>;

template <class T>
concept HandleType = std::is_pointer_v<T> ||(Number<T> && !std::is_same_v<T, bool>);

// The type of handles, from the first member that shows it.
template <class S>
auto sample_handle(S& s) {
  if constexpr (requires { s.handle(0); }) {
    return std::type_identity<Plain<decltype(s.handle(0))>>{};
  } else if constexpr (requires { s.head(0); }) {
    return std::type_identity<Plain<decltype(s.head(0))>>{};
  } else if constexpr (requires { s.entry(0, 0); }) {
    return std::type_identity<Plain<decltype(s.entry(0, 0))>>{};
  } else if constexpr (requires { s.free_head(); }) {
    return std::type_identity<Plain<decltype(s.free_head())>>{};
  } else if constexpr (requires { requires HandleType<Plain<decltype(s.alloc())>>; }) {
    return std::type_identity<Plain<decltype(s.alloc())>>{};
  } else if constexpr (requires { requires HandleType<Plain<decltype(s.push_front(0, 0))>>; }) {
    return std::type_identity<Plain<decltype(s.push_front(0, 0))>>{};
  } else if constexpr (requires { requires HandleType<Plain<decltype(s.push_back(0, 0))>>; }) {
    return std::type_identity<Plain<decltype(s.push_back(0, 0))>>{};
  } else if constexpr (requires { requires HandleType<Plain<decltype(s.insert_sorted(0, 0))>>; }) {
    return std::type_identity<Plain<decltype(s.insert_sorted(0, 0))>>{};
  } else if constexpr (requires { requires HandleType<Plain<decltype(s.insert(0, 0))>>; }) {
    return std::type_identity<Plain<decltype(s.insert(0, 0))>>{};
  } else {
    return std::type_identity<int>{};
  }
}

template <class S>
using HandleOf = typename decltype(sample_handle(std::declval<S&>()))::type;

template <std::uint32_t Bits>
using NumberOf =
    std::conditional_t<(Bits < 32), int, std::conditional_t<Bits == 32, std::uint32_t, std::uint64_t>>;

// Whatever a member might be passed.
template <class S>
struct MemberArguments {
  int list = 0;
  int from = 0;
  int index = 0;
  HandleOf<S> node{};
  HandleOf<S> at{};
  NumberOf<kShapeOf<S>.value_bits> value = 0;
  NumberOf<kShapeOf<S>.key_bits> key = 0;
};

template <class Pointer>
concept FunctionPointer =
    std::is_member_function_pointer_v<Pointer> || std::is_function_v<std::remove_pointer_t<Pointer>>;

// A member that has the right name and the wrong parameters is an error: left out, it would go unchecked.
#define LISTCHECK_DETAIL_MEMBER(Tag, member, usage, ...)                                                  \
  struct Tag {                                                                                            \
    static constexpr std::string_view kName = #member;                                                    \
    template <class S>                                                                                    \
    static constexpr bool kNamed = requires {                                                             \
      requires FunctionPointer<decltype(&S::member)>;                                                     \
    };                                                                                                    \
    template <class S>                                                                                    \
    [[gnu::always_inline]] static auto call(S& s, [[maybe_unused]] const MemberArguments<S>& a)           \
        -> decltype(s.member(__VA_ARGS__)) {                                                              \
      return s.member(__VA_ARGS__);                                                                       \
    }                                                                                                     \
    template <class S>                                                                                    \
    static constexpr bool found() {                                                                       \
      constexpr bool kCallable = requires(S & s, const MemberArguments<S>& a) { s.member(__VA_ARGS__); }; \
      if constexpr (!kCallable) {                                                                         \
        static_assert(!kNamed<S> && !LISTCHECK_DETAIL_TAKES_OTHERS(member),                               \
                      "listcheck: the adapter's " #member " must be callable as " #member usage);         \
      }                                                                                                   \
      return kCallable;                                                                                   \
    }                                                                                                     \
  }

// A template or an overload has no address to be known by. A 0 passes for a number and for a pointer.
#define LISTCHECK_DETAIL_TAKES_OTHERS(member)                                         \
  (LISTCHECK_DETAIL_TAKES(member, ) || LISTCHECK_DETAIL_TAKES(member, 0) ||           \
   LISTCHECK_DETAIL_TAKES(member, 0, 0) || LISTCHECK_DETAIL_TAKES(member, 0, 0, 0) || \
   LISTCHECK_DETAIL_TAKES(member, 0, 0, 0, 0))
#define LISTCHECK_DETAIL_TAKES(member, ...) \
  requires(S & s) { s.member(__VA_ARGS__); }

namespace member {

LISTCHECK_DETAIL_MEMBER(PushFront, push_front, "(list, value)", a.list, a.value);
LISTCHECK_DETAIL_MEMBER(PushBack, push_back, "(list, value)", a.list, a.value);
LISTCHECK_DETAIL_MEMBER(InsertSorted, insert_sorted, "(list, value)", a.list, a.value);
LISTCHECK_DETAIL_MEMBER(InsertBefore, insert_before, "(list, at, value)", a.list, a.at, a.value);
LISTCHECK_DETAIL_MEMBER(InsertAfter, insert_after, "(list, at, value)", a.list, a.at, a.value);
LISTCHECK_DETAIL_MEMBER(Alloc, alloc, "()", );
LISTCHECK_DETAIL_MEMBER(MapInsert, insert, "(key, value)", a.key, a.value);

// Where the caller supplies nodes.
LISTCHECK_DETAIL_MEMBER(PushNodeFront, push_front, "(list, value, node)", a.list, a.value, a.node);
LISTCHECK_DETAIL_MEMBER(PushNodeBack, push_back, "(list, value, node)", a.list, a.value, a.node);
LISTCHECK_DETAIL_MEMBER(InsertNodeSorted, insert_sorted, "(list, value, node)", a.list, a.value, a.node);
LISTCHECK_DETAIL_MEMBER(InsertNodeBefore, insert_before, "(list, at, value, node)", a.list, a.at, a.value,
                        a.node);
LISTCHECK_DETAIL_MEMBER(InsertNodeAfter, insert_after, "(list, at, value, node)", a.list, a.at, a.value,
                        a.node);
LISTCHECK_DETAIL_MEMBER(AllocNode, alloc, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(MapInsertNode, insert, "(key, value, node)", a.key, a.value, a.node);

LISTCHECK_DETAIL_MEMBER(Remove, remove, "(list, node)", a.list, a.node);
LISTCHECK_DETAIL_MEMBER(PopFront, pop_front, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(PopBack, pop_back, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(Clear, clear, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(MoveFront, move_front, "(node, from, list)", a.node, a.from, a.list);
LISTCHECK_DETAIL_MEMBER(MoveBack, move_back, "(node, from, list)", a.node, a.from, a.list);
LISTCHECK_DETAIL_MEMBER(Splice, splice, "(from, list)", a.from, a.list);
LISTCHECK_DETAIL_MEMBER(Find, find, "(list, value)", a.list, a.value);
LISTCHECK_DETAIL_MEMBER(RemoveIf, remove_if, "(list, value)", a.list, a.value);
LISTCHECK_DETAIL_MEMBER(Free, free, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(MapFind, find, "(key)", a.key);
LISTCHECK_DETAIL_MEMBER(MapRemove, remove, "(key)", a.key);
LISTCHECK_DETAIL_MEMBER(MapRemoveIf, remove_if, "(value)", a.value);
LISTCHECK_DETAIL_MEMBER(MapClear, clear, "()", );
LISTCHECK_DETAIL_MEMBER(MapDestroy, destroy, "(key)", a.key);

LISTCHECK_DETAIL_MEMBER(Next, next, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(Prev, prev, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(Value, value, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(Key, key, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(Used, used, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(FreeNext, free_next, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(FreePrev, free_prev, "(node)", a.node);
LISTCHECK_DETAIL_MEMBER(Head, head, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(Tail, tail, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(Size, size, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(Entry, entry, "(list, index)", a.list, a.index);
LISTCHECK_DETAIL_MEMBER(FreeEntry, free_entry, "(index)", a.index);
LISTCHECK_DETAIL_MEMBER(LiveCount, live_count, "()", );
LISTCHECK_DETAIL_MEMBER(FreeHead, free_head, "()", );
LISTCHECK_DETAIL_MEMBER(FreeTail, free_tail, "()", );
LISTCHECK_DETAIL_MEMBER(FreeSize, free_size, "()", );

LISTCHECK_DETAIL_MEMBER(Init, init, "()", );
LISTCHECK_DETAIL_MEMBER(Handle, handle, "(index)", a.index);
LISTCHECK_DETAIL_MEMBER(Null, null, "(list)", a.list);
LISTCHECK_DETAIL_MEMBER(FreeNull, free_null, "()", );
LISTCHECK_DETAIL_MEMBER(Reserved, reserved, "(), giving a std::array of handles", );
LISTCHECK_DETAIL_MEMBER(Bucket, bucket, "(key)", a.key);
LISTCHECK_DETAIL_MEMBER(Destructions, destructions,
                        "(), giving the objects destroyed since it was last called", );
LISTCHECK_DETAIL_MEMBER(Invariant, invariant, "()", );
// These three are called with arguments of their own.
LISTCHECK_DETAIL_MEMBER(MapIterate, iterate, "(visit), where visit takes a handle",
                        static_cast<void (*)(HandleOf<S>)>(nullptr));
LISTCHECK_DETAIL_MEMBER(Admits, admits, "(const listcheck::Context&)", Context{});
LISTCHECK_DETAIL_MEMBER(Ensures, ensures, "(const listcheck::Context&)", Context{});

}  // namespace member

#undef LISTCHECK_DETAIL_MEMBER
#undef LISTCHECK_DETAIL_TAKES_OTHERS
#undef LISTCHECK_DETAIL_TAKES

template <std::size_t Index, class First, class... Rest>
struct Nth : Nth<Index - 1, Rest...> {};
template <class First, class... Rest>
struct Nth<0, First, Rest...> {
  using type = First;
};

template <std::size_t Bytes>
using Unsigned =
    typename Nth<std::countr_zero(Bytes), std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>::type;

template <Field F>
using FieldMember =
    typename Nth<static_cast<std::size_t>(F), member::Next, member::Prev, member::Value, member::Key,
                 member::Used, member::FreeNext, member::FreePrev, member::Head, member::Tail, member::Size,
                 member::Entry, member::FreeEntry, member::LiveCount, member::FreeHead, member::FreeTail,
                 member::FreeSize>::type;

// The member that is the built-in operation of its name.
template <ModelKind kModel, class Member>
struct OperationMember : Member {
  static constexpr std::uint32_t kRow = row_of(kModel, Member::kName);
  static constexpr const BuiltIn& kBuiltIn = kBuiltIns[kRow];
};

template <ModelKind kModel, class... Members>
constexpr void for_each_member_of(auto visit) {
  (visit.template operator()<OperationMember<kModel, Members>>(), ...);
}

// These never become more, or a helper of a user's would turn into an operation.
template <bool kSupplied>
constexpr void for_each_operation_member(auto visit) {
  using namespace member;
  using std::conditional_t;
  for_each_member_of<ModelKind::lists, conditional_t<kSupplied, PushNodeFront, PushFront>,
                     conditional_t<kSupplied, PushNodeBack, PushBack>,
                     conditional_t<kSupplied, InsertNodeSorted, InsertSorted>,
                     conditional_t<kSupplied, InsertNodeBefore, InsertBefore>,
                     conditional_t<kSupplied, InsertNodeAfter, InsertAfter>, Remove, PopFront, PopBack, Clear,
                     MoveFront, MoveBack, Splice, Find, RemoveIf>(visit);
  for_each_member_of<ModelKind::pool, conditional_t<kSupplied, AllocNode, Alloc>, Free>(visit);
  for_each_member_of<ModelKind::map, conditional_t<kSupplied, MapInsertNode, MapInsert>, MapFind, MapRemove,
                     MapRemoveIf, MapClear, MapDestroy, MapIterate>(visit);
}

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
