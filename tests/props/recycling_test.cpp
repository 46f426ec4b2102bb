// One call frees nodes and allocates others, which may or may not get the same addresses.
#include <algorithm>
#include <listcheck/gtest.hpp>
#include <utility>
#include <vector>

namespace {

using namespace listcheck;

// Without handle(index), its nodes count as being on the heap.
struct Recycler {
  static constexpr Shape shape{.capacity = 6, .when_full = WhenFull::grow};

  int* push_back(int, int value) {
    const auto index = std::ranges::find(is_taken, false) - is_taken;
    is_taken[index] = true;
    cells[index] = value;
    return nodes.emplace_back(&cells[index]);
  }

  void pop_back(int) {
    if (nodes.empty()) return;
    is_taken[nodes.back() - cells] = false;
    nodes.pop_back();
  }

  // Replaces all nodes by one, and gives the old ones.
  std::vector<int*> renew(int value, bool frees_first) {
    const std::vector<int*> old = std::exchange(nodes, {});
    if (!frees_first) push_back(0, value);
    for (const int* node : old) is_taken[node - cells] = false;
    if (frees_first) push_back(0, value);
    return old;
  }

  int* entry(int, int index) const { return nodes[index]; }
  auto size(int) const { return nodes.size(); }
  int value(int* node) const { return *node; }

  static void listcheck_operations(Operations<Recycler>& ops) {
    ops.add(
        "renew", takes(a_value, a_number("frees_first", 0, 1)),
        [](Recycler& r, int value, int frees_first) { return r.renew(value, frees_first != 0); },
        [](Lists& model, int value, int) { return std::exchange(model[0], {model.make(value)}); });
  }

  std::vector<int*> nodes;
  int cells[shape.capacity] = {};
  bool is_taken[shape.capacity] = {};
};

LISTCHECK_TEST(Recycling, ANewNodeMayHaveTheAddressOfOneThatTheSameCallFreed, Recycler, .seed = 1,
               .cases = 20)

}  // namespace
