// What an adapter's listcheck_operations works with. docs/own-operations.md is the manual.
#pragma once

#include <listcheck/detail/binder.hpp>
#include <listcheck/detail/nodeless_binder.hpp>
#include <listcheck/lists.hpp>
#include <memory>

namespace listcheck {

namespace detail {
template <class S>
using BinderOf = std::conditional_t<Nodeless<S>, NodelessBinder<S>, Binder<S>>;
template <class S>
std::unique_ptr<Subject> make_native(const std::string& name);
}  // namespace detail

// The meanings that listcheck has: does::push_back, does::reverse, and so on.
namespace does {
#define LISTCHECK_ROW(name, ...)                          \
  inline constexpr struct name##_t : detail::BuiltInTag { \
    static constexpr std::string_view kName = #name;      \
  } name;
#define LISTCHECK_TOO(...)
#include <listcheck/detail/built_ins.inc>
}  // namespace does

// What an operation can take. To give one another name in traces, call it: a_list("to").
inline constexpr detail::Taken<detail::ParameterKind::list> a_list{"list"};
// Never the same as the list before it.
inline constexpr detail::Taken<detail::ParameterKind::list> another_list{"to", true};
// A live node: in the list before it, or anywhere if none is. No two are the same.
inline constexpr detail::Taken<detail::ParameterKind::node> a_node{"node"};
// Two nodes of one list, the first no later than the last.
inline constexpr detail::TakenRange a_range;
// A node for the effect to put in a list. The call only gets it if the caller supplies nodes.
inline constexpr detail::Taken<detail::ParameterKind::new_node> a_new_node{"slot"};
inline constexpr detail::Taken<detail::ParameterKind::value> a_value{"value"};
inline constexpr detail::Taken<detail::ParameterKind::key> a_key{"key"};
// Of one of a sequence's items.
inline constexpr detail::Taken<detail::ParameterKind::position> a_position{"position"};

// An int from `least` to `most`, which shrinks toward `least`.
constexpr detail::Takes<detail::ParameterKind::number> a_number(std::string_view name, int least, int most) {
  return {{{{.name = name, .least = least, .most = static_cast<detail::Word>(std::int64_t{most} - least)}}}};
}

template <class... Things>
constexpr auto takes(const Things&... things) {
  constexpr bool kAreThings = (detail::IsTakes<Things> && ...);
  static_assert(kAreThings,
                "listcheck: takes() is given a_list, another_list, a_node, a_range, a_new_node, a_value, "
                "a_key, a_position "
                "or a_number(name, least, most)");
  if constexpr (kAreThings) {
    return (detail::Takes<>{} + ... + things);
  } else {
    return detail::Takes<>{};
  }
}

// An operation that has just been added, to say more of.
template <class Adapter, class Meaning, class Own>
class Added {
 public:
  // It only runs when `holds(model, arguments...)` is true. The arguments are as an effect gets them.
  template <class Holds>
  Added when(Holds holds) {
    detail::BinderOf<Adapter>{subject_}.template add_precondition<Meaning, Own>(index_, holds);
    return *this;
  }

  // Wrong calls that are then tried, and must change nothing. It replaces shape.tolerates.
  Added tolerates(Misuse misuses) {
    detail::BinderOf<Adapter>{subject_}.tolerate(index_, misuses);
    return *this;
  }

  // `holds(adapter)` must be true after a refusal, and after tolerated misuse.
  template <class Holds>
  Added ensures_failed(Holds holds) {
    detail::BinderOf<Adapter>{subject_}.add_ensures_failed(index_, holds);
    return *this;
  }

 private:
  friend class Operations<Adapter>;
  Added(detail::NativeSubject& subject, std::size_t index) : subject_(subject), index_(index) {}

  detail::NativeSubject& subject_;
  std::size_t index_;
};

// No declaration here looks into the adapter: its members' return types may not be deduced yet.
template <class Adapter>
class Operations {
 public:
  // A meaning from listcheck::does. `call` gets the adapter and then that meaning's variables.
  template <class Meaning, class Call>
  Added<Adapter, Meaning, detail::Takes<>> add(const detail::OperationName& name, Meaning meaning,
                                               Call call) {
    return add(name, meaning, detail::Takes<>{}, call);
  }

  // The same with numbers of its own after those. does::nothing may take anything but a new node.
  template <class Meaning, detail::IsTakes Own, class Call>
  Added<Adapter, Meaning, Own> add(const detail::OperationName& name, Meaning, const Own& own, Call call) {
    return {subject_, detail::BinderOf<Adapter>{subject_}.template add_built_in<Meaning>(name, own, call)};
  }

  // A meaning of your own. `effect` gets the model and the same arguments. If it returns a number, a node or
  // a vector of nodes, `call` must return the same.
  template <detail::IsTakes Own, class Call, class Effect>
  requires(!detail::IsTakes<Call>) Added<Adapter, void, Own> add(const detail::OperationName& name,
                                                                 const Own& own, Call call, Effect effect) {
    return {subject_, detail::BinderOf<Adapter>{subject_}.add_own(name, own, call, effect)};
  }

  // Anything else is a mistake, which this puts into words.
  template <class... Given>
  Added<Adapter, void, detail::Takes<>> add(const detail::OperationName& name, const Given&...) {
    using NoMeaning = void(Given * ...);
    return {subject_, detail::BinderOf<Adapter>{subject_}.template add_built_in<NoMeaning>(name, 0, 0)};
  }

  // Part of a node that is its owner's. `part(adapter, node)` returns a reference to it, or a std::span.
  // listcheck fills it after each allocation, and any change while the node lives breaks `value`.
  template <class Part>
  void payload(Part part) {
    static_assert(!detail::Nodeless<Adapter>, "listcheck: payload() is for an adapter with nodes");
    if constexpr (!detail::Nodeless<Adapter>) detail::Binder<Adapter>{subject_}.add_payload(part);
  }

  // The rest is for adapters without nodes. `count(adapter)` is how many items or entries there are.
  template <class Count>
  void size(Count count) {
    binder_without_nodes().add_size(count);
  }

  // `value_at(adapter, position)` is an item of a sequence. It needs size().
  template <class ValueAt>
  void item(ValueAt value_at) {
    binder_without_nodes().add_item(value_at);
  }

  // `walk(adapter, visit)` calls visit(key, value) for each entry of a table, or visit(key, value, slot).
  template <class Walk>
  void entries(Walk walk) {
    binder_without_nodes().template add_entries<detail::VisitEntry>(walk);
  }

  // The same for a set: visit(key), or visit(key, slot).
  template <class Walk>
  void keys(Walk walk) {
    binder_without_nodes().template add_entries<detail::VisitKey>(walk);
  }

  // `part(adapter)` is the memory that an allocator hands out, or one piece of it: a std::span, or a
  // reference to an array. It is asked after each init.
  template <class Part>
  void arena(Part part) {
    binder_without_nodes().add_arena(part);
  }

 private:
  friend class detail::Adapted<Adapter>;
  friend std::unique_ptr<detail::Subject> detail::make_native<Adapter>(const std::string& name);

  auto binder_without_nodes() {
    static_assert(detail::Nodeless<Adapter>,
                  "listcheck: size(), item(), entries(), keys() and arena() need a SequenceShape, a "
                  "TableShape or an ArenaShape");
    return detail::NodelessBinder<Adapter>{subject_};
  }

  explicit Operations(detail::NativeSubject& subject) : subject_(subject) {}

  detail::NativeSubject& subject_;
};

}  // namespace listcheck
