// Boost's circular_buffer. When full, it drops the end that is opposite to the call's, so it is two subjects.
#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <listcheck/listcheck.hpp>

namespace {

using namespace listcheck;

template <WhenFull kWhenFull>
struct Circular {
  static constexpr SequenceShape shape{.capacity = 13, .when_full = kWhenFull};

  static void listcheck_operations(Operations<Circular>& ops) {
    if constexpr (kWhenFull == WhenFull::drop_front) {
      ops.add("push_back", does::push_back, [](Circular& s, int value) { s.ring.push_back(value); });
      // listcheck counts the position after the drop, and Boost before it.
      ops.add("insert", does::insert_at, [](Circular& s, int position, int value) {
        s.ring.insert(s.at(s.ring.full() ? position + 1 : position), value);
      });
    } else {
      ops.add("push_front", does::push_front, [](Circular& s, int value) { s.ring.push_front(value); });
      ops.add("rinsert", does::insert_at,
              [](Circular& s, int position, int value) { s.ring.rinsert(s.at(position), value); });
    }
    ops.add("pop_front", does::pop_front, [](Circular& s) { s.ring.pop_front(); }).when(has_items);
    ops.add("pop_back", does::pop_back, [](Circular& s) { s.ring.pop_back(); }).when(has_items);
    ops.add("erase", does::remove_at, [](Circular& s, int position) { s.ring.erase(s.at(position)); });
    ops.add("rerase", does::remove_at, [](Circular& s, int position) { s.ring.rerase(s.at(position)); });
    ops.add("clear", does::clear, [](Circular& s) { s.ring.clear(); });
    ops.add("linearize", does::nothing, [](Circular& s) { s.ring.linearize(); });
    ops.add(
        "rotate", takes(a_position), [](Circular& s, int position) { s.ring.rotate(s.at(position)); },
        [](Values& model, int position) {
          std::rotate(model.begin(), model.begin() + position, model.end());
        });
    ops.size([](Circular& s) { return s.ring.size(); });
    ops.item([](Circular& s, int position) { return s.ring[position]; });
  }

  static bool has_items(const Values& model) { return !model.empty(); }
  boost::circular_buffer<int>::iterator at(int position) { return ring.begin() + position; }

  boost::circular_buffer<int> ring{shape.capacity};
};

}  // namespace

LISTCHECK_SUBJECT(Circular<WhenFull::drop_front>, "boost-circular/forward");
LISTCHECK_SUBJECT(Circular<WhenFull::drop_back>, "boost-circular/backward");
