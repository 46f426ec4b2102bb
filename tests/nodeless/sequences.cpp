// A packed array with every operation of a sequence, a heap, and a bag. FAULT picks their fault.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <listcheck/listcheck.hpp>
#include <optional>

#include "../operations/fault.h"

namespace {

namespace does = listcheck::does;
using listcheck::WhenFull;
using Value = std::uint64_t;
using Answer = std::optional<Value>;

constexpr int kRoom = 5;

struct Array {
  Value* begin() { return items.data(); }
  Value* end() { return begin() + size; }

  bool make_room(WhenFull when_full) {
    if (fault_is("refuses-early") && size == kRoom - 1) return false;
    if (size < kRoom) return true;
    if (when_full == WhenFull::grow) std::abort();
    if (when_full == WhenFull::refuse && !fault_is("drops")) return false;
    const bool drops_front = (when_full == WhenFull::drop_front) != (fault_is("drops-the-other-end") != 0);
    take(when_full == WhenFull::drop_any ? 2 : drops_front ? 0 : size - 1);
    if (fault_is("drops-two")) take(0);
    return true;
  }

  bool put(int position, Value value) {
    std::copy_backward(begin() + position, end(), end() + 1);
    items[position] = fault_is("keeps-32-bits") ? static_cast<std::uint32_t>(value) : value;
    ++size;
    return true;
  }

  Answer take(std::ptrdiff_t position) {
    if (position < 0 || position >= size) return std::nullopt;
    const Value value = items[position];
    std::copy(begin() + position + 1, end(), begin() + position);
    if (fault_is("fills-the-gap-from-the-end") && position + 2 < size)
      std::rotate(begin() + position, end() - 2, end() - 1);
    --size;
    return fault_is("gives-the-next") && position < size ? items[position] : value;
  }

  Answer at(const Value* item) { return item == end() ? std::nullopt : Answer(*item); }

  std::array<Value, kRoom> items{};
  int size = 0;
};

template <WhenFull kWhenFull, bool kHasFields = true>
struct Packed {
  static constexpr listcheck::SequenceShape shape{
      .capacity = kRoom, .value_bits = 64, .when_full = kWhenFull};

  static void listcheck_operations(listcheck::Operations<Packed>& ops) {
    ops.add("push_back", does::push_back,
            [](Packed& p, Value value) { return p.a.make_room(kWhenFull) && p.a.put(p.a.size, value); });
    ops.add("push_front", does::push_front,
            [](Packed& p, Value value) { return p.a.make_room(kWhenFull) && p.a.put(0, value); });
    ops.add("insert_at", does::insert_at, [](Packed& p, int position, Value value) {
      return p.a.make_room(kWhenFull) && p.a.put(position, value);
    });
    ops.add("insert_sorted", does::insert_sorted, &Packed::put_in_order);
    ops.add("pop_front", does::pop_front, [](Packed& p) { return p.a.take(0); });
    ops.add("pop_back", does::pop_back, [](Packed& p) { return p.a.take(p.a.size - 1); });
    ops.add("pop_least", does::pop_least, [](Packed& p) { return p.a.take(p.least() - p.a.begin()); });
    ops.add("pop_greatest", does::pop_greatest,
            [](Packed& p) { return p.a.take(p.greatest() - p.a.begin()); });
    ops.add("peek_least", does::peek_least, [](Packed& p) { return p.a.at(p.least()); });
    ops.add("peek_greatest", does::peek_greatest,
            [](Packed& p) { return p.a.size == 0 ? nullptr : p.greatest(); });
    ops.add("remove_at", does::remove_at, [](Packed& p, int position) { return *p.a.take(position); });
    ops.add("get", does::get,
            [](Packed& p, int position) { return p.a.items[fault_is("gets-the-first") ? 0 : position]; });
    ops.add("set_at", does::set_at, [](Packed& p, int position, Value value) {
      p.a.items[fault_is("sets-the-first") ? 0 : position] = value;
    });
    ops.add("find", does::find, &Packed::position_of);
    ops.add("remove_if", does::remove_if, &Packed::take_equal);
    ops.add("clear", does::clear,
            [](Packed& p) { p.a.size = fault_is("clears-all-but-one") ? std::min(p.a.size, 1) : 0; });
    ops.add("reverse", does::reverse, [](Packed& p) {
      std::reverse(p.a.begin() + (fault_is("reverses-the-rest") && p.a.size != 0), p.a.end());
    });
    ops.add("sort", does::sort, [](Packed& p) { std::sort(p.a.begin(), p.a.end(), goes_before); });
    ops.add(
           "double", listcheck::takes(listcheck::a_position),
           [](Packed& p, int position) {
             return p.a.put(position, p.a.items[fault_is("doubles-the-first") ? 0 : position]) ? p.a.size : 0;
           },
           [](listcheck::Values& values, int position) {
             values.insert(values.begin() + position, Value{values[position]});
             return values.size();
           })
        .when([](const listcheck::Values& values, int) { return values.size() < kRoom; });
    if constexpr (kHasFields) {
      ops.size([](Packed& p) { return p.a.size + (fault_is("miscounts-when-full") && p.a.size == kRoom); });
      ops.item([](Packed& p, int position) { return p.a.items[position]; });
    }
  }

  static bool goes_before(Value one, Value other) {
    return fault_is("compares-signed") ? static_cast<std::int64_t>(one) < static_cast<std::int64_t>(other)
                                       : one < other;
  }
  Value* least() { return std::min_element(a.begin(), a.end(), goes_before); }
  Value* greatest() { return std::max_element(a.begin(), a.end(), goes_before); }

  bool put_in_order(Value value) {
    if (!a.make_room(kWhenFull)) return false;
    const Value* later =
        std::find_if(a.begin(), a.end(), [&](Value held) { return goes_before(value, held); });
    return a.put(static_cast<int>(later - a.begin()), value);
  }

  std::optional<int> position_of(Value value) {
    std::optional<int> found;
    for (int position = 0; position < a.size && (!found || fault_is("finds-the-last")); ++position) {
      if (a.items[position] == value) found = position;
    }
    return found;
  }

  void take_equal(Value value) {
    for (int position = 0; position < a.size; ++position) {
      if (a.items[position] != value) continue;
      a.take(position);
      if (!fault_is("skips-after-removing")) --position;
    }
  }

  Array a;
};

struct Heap {
  static constexpr listcheck::SequenceShape shape{.capacity = 12, .any_order = true};

  static void listcheck_operations(listcheck::Operations<Heap>& ops) {
    ops.add("push", does::push_back, [](Heap& h, int value) {
      if (h.size == 12) return false;
      h.items[h.size++] = static_cast<std::uint8_t>(value);
      std::push_heap(h.items.begin(), h.items.begin() + h.size);
      return true;
    });
    ops.add("pop", does::pop_greatest, &Heap::pop);
    ops.add("peek", does::get, [](Heap& h, int position) { return h.items[position]; });
    ops.size(&Heap::size);
    ops.item([](Heap& h, int position) { return h.items[position]; });
  }

  std::optional<int> pop() {
    if (size == 0) return std::nullopt;
    const int top = items[0];
    items[0] = items[fault_is("loses-the-last") ? size / 2 : size - 1];
    --size;
    for (int at = 0, child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && items[child + 1] > items[child] && !fault_is("ignores-the-right-child"))
        ++child;
      if (items[child] > items[at]) std::swap(items[child], items[at]);
    }
    return top;
  }

  std::array<std::uint8_t, 12> items{};
  int size = 0;
};

// The last item takes a cancelled one's place, and is never sifted up.
struct Timers {
  static constexpr listcheck::SequenceShape shape{.capacity = 100, .any_order = true};

  static void listcheck_operations(listcheck::Operations<Timers>& ops) {
    ops.add("push", does::push_back, [](Timers& t, int value) {
      if (t.size == 100) return false;
      t.items[t.size++] = value;
      std::push_heap(t.items.begin(), t.items.begin() + t.size);
      return true;
    });
    ops.add("cancel", does::remove_at, [](Timers& t, int position) {
      const int last = t.items[position] = t.items[--t.size];
      if (position == 0 || last <= t.items[(position - 1) / 2])
        std::make_heap(t.items.begin(), t.items.begin() + t.size);
    });
    ops.size(&Timers::size);
    ops.item([](Timers& t, int position) { return t.items[position]; });
  }

  bool invariant() const { return std::is_heap(items.begin(), items.begin() + size); }

  std::array<int, 100> items{};
  int size = 0;
};

// Its answers alone say which item it takes.
struct Bag {
  static constexpr listcheck::SequenceShape shape{.capacity = kRoom, .any_order = true};

  static void listcheck_operations(listcheck::Operations<Bag>& ops) {
    ops.add("put", does::push_back,
            [](Bag& b, int value) { return b.a.make_room(WhenFull::refuse) && b.a.put(b.a.size, value); });
    ops.add("draw", does::pop_front, [](Bag& b) { return b.a.take((b.a.size - 1) / 2); });
    if (fault_is("takes-a-position"))
      ops.add("peek", does::get, [](Bag& b, int position) { return b.a.items[position]; });
  }

  Array a;
};

using Unread = Packed<WhenFull::refuse, false>;

}  // namespace

LISTCHECK_SUBJECT(Packed<WhenFull::refuse>, "packed");
LISTCHECK_SUBJECT(Packed<WhenFull::grow>, "packed-grow");
LISTCHECK_SUBJECT(Packed<WhenFull::drop_front>, "packed-drop-front");
LISTCHECK_SUBJECT(Packed<WhenFull::drop_back>, "packed-drop-back");
LISTCHECK_SUBJECT(Packed<WhenFull::drop_any>, "packed-drop-any");
LISTCHECK_SUBJECT(Unread, "packed-unread");
LISTCHECK_SUBJECT(Heap, "max-heap");
LISTCHECK_FAULTY_SUBJECT(Timers, "timers");
LISTCHECK_SUBJECT(Bag, "bag");
