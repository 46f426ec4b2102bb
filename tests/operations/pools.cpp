// A pool that starts with a node in use, and takes one back when it is full.
#include <span>

#include "store.hpp"

namespace {

namespace does = listcheck::does;
using listcheck::Lists, listcheck::takes;

struct Voices {
  static constexpr listcheck::Shape shape{.capacity = kNodes,
                                          .first = 1,
                                          .when_full = listcheck::WhenFull::drop_any,
                                          .start = listcheck::Start::adopt};

  void init() { is_used[2] = true; }
  bool used(int node) const { return is_used[node]; }

  int alloc() {
    int node = 1;
    while (node <= kNodes && is_used[node]) ++node;
    if (node > kNodes) {
      if (fault_is("refuses")) return 0;
      node = victim = victim % kNodes + 1;
      if (fault_is("drops-two")) is_used[node % kNodes + 1] = false;
    }
    is_used[node] = true;
    std::fill_n(samples + 2 * node, fault_is("clears-too-much") && node < kNodes ? 3 : 2, 0);
    return node;
  }

  static void listcheck_operations(listcheck::Operations<Voices>& ops) {
    ops.payload([](Voices& s, int node) { return std::span(s.samples + 2 * node, 2); });
    ops.add("free", does::free, [](Voices& s, int node) {
      s.is_used[node] = false;
      return fault_is("free-gives-another") ? node % kNodes + 1 : node;
    });
    ops.add("iterate", does::iterate, [](Voices& s, auto visit) {
      for (int node = fault_is("iterate-misses-the-highest") ? kNodes - 1 : kNodes; node != 0; --node) {
        if (s.is_used[node] || fault_is("iterate-visits-the-free")) visit(node);
      }
    });
    ops.add("nothing", does::nothing, takes(listcheck::a_node),
            [](Voices& s, int node) { s.is_used[node] = !fault_is("nothing-frees"); });
    ops.add(
        "solo", takes(listcheck::a_node),
        [](Voices& s, int solo) {
          for (int node = fault_is("solo-spares-the-lowest") ? 2 : 1; node <= kNodes; ++node)
            s.is_used[node] = node == solo;
        },
        [](Lists& model, Lists::Node solo) { model[0] = {solo}; });
  }

  bool is_used[kNodes + 1];
  std::uint16_t samples[2 * (kNodes + 1)];
  int victim = 0;
};

}  // namespace

LISTCHECK_SUBJECT(Voices, "pool");
