// Lists that init leaves filled.
#include "store.hpp"

namespace {

template <class Memory>
struct Filled : Linked<Memory> {
  using Handle = typename Memory::Handle;
  static constexpr listcheck::Shape shape = shape_of<Memory>({.start = listcheck::Start::adopt});

  void init() {
    const Handle one = this->create(0, {}, 7), two = this->create(0, {}, 9);
    this->cell(two).is_marked = true;
    if (fault_is("starts-with-a-cycle")) this->cell(two).next = one;
    if (fault_is("starts-with-a-wrong-prev")) this->cell(two).prev = two;
    if (fault_is("starts-with-a-wrong-tail")) this->roots[0].last = one;
    if (fault_is("starts-with-a-wrong-size")) this->roots[0].size = 1;
    if (fault_is("starts-with-a-shared-node")) this->roots[1] = {two, two, 1};
    if (fault_is("starts-with-a-lost-node")) this->take();
  }

  Handle push_back(int list, int value) { return this->create(list, {}, value); }
  Handle find(int list, int value) {
    return this->first_where(list, [&](Contents& each) {
      return each.value == value && !(each.is_marked && fault_is("misses-an-adopted-value"));
    });
  }
  void remove(int list, Handle node) {
    if (fault_is("scribbles-on-the-next") && this->after(list, node))
      this->cell(this->next(node)).cargo[2] = 0;
    this->detach(list, node);
    if (!fault_is("leaks-an-adopted-node") || !this->cell(node).is_marked) this->give_back(node);
  }

  static void listcheck_operations(listcheck::Operations<Filled>& ops) {
    ops.payload([](Filled & s, Handle node) -> auto& { return s.cell(node).cargo; });
  }
};

}  // namespace

LISTCHECK_SUBJECT(Filled<Pooled>, "adopt");
LISTCHECK_SUBJECT(Filled<Heap>, "heap-adopt");
