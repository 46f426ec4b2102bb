// std::deque, as a sequence: it is known by its values alone.
#include <deque>
#include <listcheck/listcheck.hpp>

namespace {

using namespace listcheck;
using Value = std::uint64_t;

struct Deque {
  // libstdc++ keeps 64 of these in a block, so this reaches several.
  static constexpr SequenceShape shape{.capacity = 140, .value_bits = 64, .when_full = WhenFull::grow};

  static void listcheck_operations(Operations<Deque>& ops) {
    ops.add("push_front", does::push_front, [](Deque& s, Value value) { s.items.push_front(value); });
    ops.add("push_back", does::push_back, [](Deque& s, Value value) { s.items.push_back(value); });
    ops.add("insert", does::insert_at,
            [](Deque& s, int position, Value value) { s.items.insert(s.items.begin() + position, value); });
    ops.add("pop_front", does::pop_front, [](Deque& s) { s.items.pop_front(); }).when(has_items);
    ops.add("pop_back", does::pop_back, [](Deque& s) { s.items.pop_back(); }).when(has_items);
    ops.add("erase", does::remove_at,
            [](Deque& s, int position) { s.items.erase(s.items.begin() + position); });
    ops.add("std::erase", does::remove_if, [](Deque& s, Value value) { std::erase(s.items, value); });
    ops.add("clear", does::clear, [](Deque& s) { s.items.clear(); });
    ops.add("shrink_to_fit", does::nothing, [](Deque& s) { s.items.shrink_to_fit(); });
    ops.size([](Deque& s) { return s.items.size(); });
    ops.item([](Deque& s, int position) { return s.items[position]; });
  }

  static bool has_items(const Values& model) { return !model.empty(); }

  std::deque<Value> items;
};

}  // namespace

LISTCHECK_SUBJECT(Deque, "std-deque");
