// Each thing that an insertion may do at the capacity, in lists and in a map.
#include <cstdlib>

#include "store.hpp"

namespace {

namespace does = listcheck::does;
using listcheck::WhenFull;

// Drops the least value, from whichever list has it.
template <class Memory>
void drop_least(Store<Memory>& s) {
  int home = 0;
  typename Memory::Handle least{};
  for (int list = 0; list < kLists; ++list) {
    for (auto node = s.first(list); node; node = s.after(list, node)) {
      if (!least || s.value(node) < s.value(least)) home = list, least = node;
    }
  }
  s.discard(home, least);
}

template <class Memory>
bool make_room(Store<Memory>& s, int list, WhenFull when_full) {
  if (fault_is("refuses-early") && s.size(list) == kNodes - 1) return false;
  if (!s.is_full()) return true;
  if (when_full == WhenFull::grow) std::abort();
  if (when_full == WhenFull::refuse && !fault_is("drops")) return false;
  if (fault_is("refuses")) return false;
  if (fault_is("drops-two")) drop_least(s);
  if (when_full == WhenFull::drop_any || (fault_is("drops-from-another-list") && s.size(list) == 0)) {
    drop_least(s);
    return true;
  }
  const bool drops_front = (when_full != WhenFull::drop_back) != fault_is("drops-the-other-end");
  if (!s.discard(list, drops_front ? s.first(list) : s.last(list))) return false;
  if (fault_is("counts-the-dropped")) ++s.roots[list].size;
  return true;
}

template <class Memory, WhenFull kWhenFull>
struct Bounded : Linked<Memory> {
  using Handle = typename Memory::Handle;
  static constexpr listcheck::Shape shape = shape_of<Memory>({.when_full = kWhenFull});

  Handle push_back(int list, int value) {
    return make_room(*this, list, kWhenFull) ? this->create(list, {}, value) : Handle{};
  }
  Handle insert_before(int list, Handle at, int value) {
    return make_room(*this, list, kWhenFull) ? this->create(list, at, value) : Handle{};
  }
  Handle insert_sorted(int list, int value) {
    if (!make_room(*this, list, kWhenFull)) return {};
    return this->create(list, this->first_where(list, [&](Contents& each) { return each.value > value; }),
                        value);
  }
  void remove(int list, Handle node) { this->discard(list, node); }

  // A node on the heap has to be returned.
  static void listcheck_operations([[maybe_unused]] listcheck::Operations<Bounded>& ops) {
    if constexpr (!std::is_same_v<Memory, Heap>) {
      ops.add("push_quietly", does::push_back,
              [](Bounded& s, int list, int value) { s.push_back(list, value); });
      ops.add("try_sorted", does::insert_sorted,
              [](Bounded& s, int list, int value) { return s.insert_sorted(list, value) != 0; });
    }
  }
};

struct Cache : Linked<Pooled> {
  static constexpr listcheck::Shape shape = shape_of<Pooled>(
      {.duplicates = listcheck::Duplicates::replace, .key_bits = 3, .when_full = WhenFull::drop_any});

  int bucket(int key) const { return key % kLists; }
  std::uint8_t key(Handle node) { return cell(node).key; }

  Handle find(int key) {
    return first_where(bucket(key), [&](Contents& each) { return each.key == key; });
  }
  Handle remove(int key) { return discard(bucket(key), find(key)); }
  Handle insert(int key, int value) {
    if (fault_is("drops-for-a-present-key") && is_full()) drop_least(*this);
    Handle node = find(key);
    if (node == 0) {
      if (!make_room(*this, bucket(key), WhenFull::drop_any)) return 0;
      node = create(bucket(key), first(bucket(key)), value);
    }
    cell(node).key = static_cast<std::uint8_t>(key);
    cell(node).value = static_cast<std::uint8_t>(value);
    return node;
  }

  static void listcheck_operations(listcheck::Operations<Cache>& ops) {
    ops.add("insert_quietly", does::insert, [](Cache& s, int key, int value) { s.insert(key, value); });
  }
};

using Refusing = Bounded<Pooled, WhenFull::refuse>;
using Growing = Bounded<Pooled, WhenFull::grow>;
using DroppingFront = Bounded<Pooled, WhenFull::drop_front>;
using DroppingBack = Bounded<Pooled, WhenFull::drop_back>;
using DroppingAny = Bounded<Pooled, WhenFull::drop_any>;
using HeapDroppingFront = Bounded<Heap, WhenFull::drop_front>;
using HeapDroppingAny = Bounded<Heap, WhenFull::drop_any>;

}  // namespace

LISTCHECK_SUBJECT(Refusing, "refuse");
LISTCHECK_SUBJECT(Growing, "grow");
LISTCHECK_SUBJECT(DroppingFront, "drop-front");
LISTCHECK_SUBJECT(DroppingBack, "drop-back");
LISTCHECK_SUBJECT(DroppingAny, "drop-any");
LISTCHECK_SUBJECT(HeapDroppingFront, "heap-drop-front");
LISTCHECK_SUBJECT(HeapDroppingAny, "heap-drop-any");
LISTCHECK_SUBJECT(Cache, "map-drop-any");
