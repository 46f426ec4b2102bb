// Subjects for the tests of reports: long lists, rings, and names and output that try to be markup.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <listcheck/listcheck.hpp>

#include "tests/reports/nodeless_subjects.hpp"

namespace {

using listcheck::Links;

enum class Mistake { none, stale_prev, shouts, dirty_init };

// A ring, which a linear subject shows with null at its ends. It goes wrong on removing a node that holds 9.
template <int kCapacity, Links kLinks, Mistake kMistake>
struct Queue {
  static constexpr listcheck::Shape shape{.capacity = kCapacity, .first = 1, .links = kLinks};

  void init() { first = kMistake == Mistake::dirty_init ? 3 : 0; }

  int push_back(int, int value) {
    int node = 1;
    while (node <= kCapacity && nodes[node].next != 0) ++node;
    if (node > kCapacity) return 0;
    if (first == 0) first = nodes[node].prev = node;
    const int last = nodes[first].prev;
    nodes[node] = {first, last, value};
    nodes[last].next = nodes[first].prev = node;
    return node;
  }

  void remove(int, int node) {
    const Node old = nodes[node];
    if (kMistake == Mistake::shouts && old.value == 9) {
      std::fputs("</script><img src=x> <!-- ]]> &amp; \x1b[31m \xff {{data}}\n", stderr);
      std::abort();
    }
    nodes[old.prev].next = old.next;
    if (kMistake != Mistake::stale_prev || old.value != 9) nodes[old.next].prev = old.prev;
    if (first == node) first = old.next == node ? 0 : old.next;
    nodes[node].next = 0;
  }

  int head(int) const { return first; }
  int next(int node) const {
    return kLinks == Links::linear && nodes[node].next == first ? 0 : nodes[node].next;
  }
  int prev(int node) const { return kLinks == Links::linear && node == first ? 0 : nodes[node].prev; }
  int value(int node) const { return nodes[node].value; }

  struct Node {
    int next, prev, value;
  };
  std::array<Node, kCapacity + 1> nodes{};
  int first = 0;
};

// It promises last in, first out, but puts a freed node at the far end.
struct Unfair {
  static constexpr listcheck::Shape shape{.capacity = 3, .first = 1, .reuse = listcheck::Reuse::lifo};

  int alloc() {
    const int node = links[0];
    if (node != 0) links[0] = links[node];
    return node;
  }
  void free(int node) {
    int last = 0;
    while (links[last] != 0) last = links[last];
    links[last] = node;
    links[node] = 0;
  }
  void init() { links = {1, 2, 3, 0}; }
  int free_head() const { return links[0]; }
  int free_next(int node) const { return links[node]; }

  std::array<int, 4> links{};
};

using Sound = Queue<1024, Links::linear, Mistake::none>;
using Long = Queue<1024, Links::linear, Mistake::stale_prev>;
using Ring = Queue<8, Links::ring, Mistake::stale_prev>;
using Shouts = Queue<8, Links::linear, Mistake::shouts>;
using Dirty = Queue<8, Links::linear, Mistake::dirty_init>;

}  // namespace

LISTCHECK_SUBJECT(Sound, "sound");
LISTCHECK_FAULTY_SUBJECT(Long, "long");
LISTCHECK_FAULTY_SUBJECT(Ring, "ring");
LISTCHECK_FAULTY_SUBJECT(Unfair, "unfair");
LISTCHECK_FAULTY_SUBJECT(Dirty, "dirty");
LISTCHECK_FAULTY_SUBJECT(LongSequence, "long-sequence");
LISTCHECK_FAULTY_SUBJECT(WideTable, "wide-table");
LISTCHECK_FAULTY_SUBJECT(WideArena<true>, "wide-arena");
LISTCHECK_FAULTY_SUBJECT(Shouts,
                         "</script><b a=\"&'\">]]>\\?\?!\x01"
                         "7é");
