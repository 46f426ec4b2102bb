// The built-in operations that an adapter has to ask for, on each layout of list.
#include "store.hpp"

namespace {

namespace does = listcheck::does;
using List = Store<Pooled>;
using Handle = List::Handle;

Handle push_back(List& s, int list, int value) { return s.create(list, 0, value); }

void move_before(List& s, Handle node, int from, int list, Handle at) {
  for (Handle ahead = node; fault_is("move_before-takes-ahead-for-beside") && ahead != 0;) {
    if ((ahead = s.after(from, ahead)) == at) return;
  }
  s.attach(list, at, s.detach(from, node));
}

void move_after(List& s, Handle node, int from, int list, Handle at) {
  s.detach(from, node);
  s.attach(list, fault_is("move_after-appends-to-another-list") && from != list ? 0 : s.after(list, at),
           node);
}

void swap(List& s, Handle node, int from, int list, Handle at) {
  if (fault_is("swap-exchanges-values")) return std::swap(s.cell(node).value, s.cell(at).value);
  const Handle behind = s.after(from, node);
  if (behind != at) s.attach(list, at, s.detach(from, node));
  s.attach(from, behind == at ? node : behind, s.detach(list, at));
}

void splice_before(List& s, int from, int list, Handle at) {
  if (fault_is("splice_before-goes-first")) at = s.first(list);
  while (s.size(from) != 0) s.attach(list, at, s.detach(from, s.first(from)));
}

void splice_front(List& s, int from, int list) {
  while (s.size(from) != 0)
    s.attach(list, s.first(list),
             s.detach(from, fault_is("splice_front-reverses") ? s.first(from) : s.last(from)));
}

void split(List& s, Handle node, int from, int list) {
  while (node != 0) {
    const Handle behind = fault_is("split-moves-one") ? 0 : s.after(from, node);
    s.attach(list, 0, s.detach(from, std::exchange(node, behind)));
  }
}

void swap_lists(List& s, int from, int list) {
  if (!fault_is("swap_lists-skips-empty") || s.size(list) != 0) std::swap(s.roots[from], s.roots[list]);
}

void reverse(List& s, int list) {
  if (fault_is("reverse-turns-only-the-ends") && s.size(list) > 1)
    return swap(s, s.first(list), list, list, s.last(list));
  for (int place = 1; place < s.size(list); ++place) {
    const Handle node = s.detach(list, s.nth(list, place));
    s.attach(list, s.first(list), node);
  }
}

// Before the first of the list's first `count` nodes whose value it `precedes`.
void place_among(List& s, int list, int count, Handle node, auto precedes) {
  int place = 0;
  while (place < count && !precedes(s.value(node), s.value(s.nth(list, place)))) ++place;
  s.attach(list, s.nth(list, place), node);
}

void sort_by(List& s, int list, auto precedes) {
  for (int count = 1; count < s.size(list); ++count)
    place_among(s, list, count, s.detach(list, s.nth(list, count)), precedes);
}

void sort(List& s, int list) {
  sort_by(s, list,
          [](int one, int other) { return fault_is("sort-is-unstable") ? one <= other : one < other; });
}

Handle remove_after(List& s, int list, Handle at) {
  if (fault_is("remove_after-wraps") && at == s.last(list) && s.size(list) > 1)
    return s.discard(list, s.first(list));
  const Handle removed = s.discard(list, s.after(list, at));
  return fault_is("remove_after-gives-at") && removed != 0 ? at : removed;
}

void set_value(List& s, int list, Handle node, int value) {
  s.cell(fault_is("set_value-writes-the-first") ? s.first(list) : node).value =
      static_cast<std::uint8_t>(value);
}

void iterate(List& s, int list, void (*visit)(Handle)) {
  const int count = s.size(list) - (fault_is("iterate-stops-early") ? 1 : 0);
  for (int place = 0; place < count; ++place)
    visit(s.nth(list, fault_is("iterate-goes-backward") ? count - 1 - place : place));
}

void peek(List& s, int list, Handle node) {
  if (fault_is("nothing-moves-its-node")) s.attach(list, 0, s.detach(list, node));
}

Handle remove_node(List& s, int list, Handle node) {
  const Handle behind = s.after(list, node);
  s.discard(list, node);
  return fault_is("remove-gives-the-next") && behind != 0 ? behind : node;
}

void add_built_ins(auto& ops) {
  ops.add("push_back", does::push_back, push_back);
  ops.add("move_before", does::move_before, move_before);
  ops.add("move_after", does::move_after, move_after);
  ops.add("swap", does::swap, swap);
  ops.add("splice_front", does::splice_front, splice_front);
  ops.add("splice_before", does::splice_before, splice_before);
  ops.add("split", does::split, split);
  ops.add("swap_lists", does::swap_lists, swap_lists);
  ops.add("reverse", does::reverse, reverse);
  ops.add("sort", does::sort, sort);
  ops.add("remove_after", does::remove_after, remove_after);
  ops.add("set_value", does::set_value, set_value);
  ops.add("iterate", does::iterate, iterate);
  ops.add("nothing", does::nothing, listcheck::takes(listcheck::a_list, listcheck::a_node), peek);
  ops.add("remove", does::remove, remove_node);
}

struct Linear : Linked<Pooled> {
  static constexpr listcheck::Shape shape = shape_of<Pooled>();
  static void listcheck_operations(listcheck::Operations<Linear>& ops) { add_built_ins(ops); }
};

struct Ring : Linked<Pooled> {
  static constexpr listcheck::Shape shape = shape_of<Pooled>({.links = listcheck::Links::ring});
  static void listcheck_operations(listcheck::Operations<Ring>& ops) { add_built_ins(ops); }

  void init() { is_ring = true; }
};

struct Array : List {
  static constexpr listcheck::Shape shape = shape_of<Pooled>();
  static void listcheck_operations(listcheck::Operations<Array>& ops) { add_built_ins(ops); }

  Handle entry(int list, int place) { return nth(list, place); }
  Handle free_next(Handle node) { return cell(node).next; }
};

// Descending, and each tie falls by the toss of a coin.
struct AnyTies : Linked<Pooled> {
  static constexpr listcheck::Shape shape =
      shape_of<Pooled>({.order = listcheck::Order::descending, .ties = listcheck::Ties::any});

  auto precedes(const char* fault) {
    return [this, fault](int one, int other) {
      return one == other ? (coin = !coin) : (one > other) != fault_is(fault);
    };
  }
  Handle insert_in_order(int list, int value) {
    const Handle node = create(list, 0, value);
    if (node == 0) return 0;
    detach(list, node);
    place_among(*this, list, size(list), node, precedes("insert_sorted-ascends"));
    return node;
  }

  static void listcheck_operations(listcheck::Operations<AnyTies>& ops) {
    ops.add("push_back", does::push_back, ::push_back);
    ops.add("remove", does::remove, remove_node);
    ops.add("sort", does::sort, [](AnyTies& s, int list) { sort_by(s, list, s.precedes("sort-ascends")); });
    ops.add("insert_sorted", does::insert_sorted,
            [](AnyTies& s, int list, int value) { return s.insert_in_order(list, value); });
    ops.add("insert_quietly", does::insert_sorted,
            [](AnyTies& s, int list, int value) { s.insert_in_order(list, value); });
  }

  bool coin = false;
};

}  // namespace

LISTCHECK_SUBJECT(Linear, "linear");
LISTCHECK_SUBJECT(Ring, "ring");
LISTCHECK_SUBJECT(Array, "array");
LISTCHECK_SUBJECT(AnyTies, "any-ties");
