// Two doubly linked lists over each kind of memory, from which the subjects of this folder are made.
#pragma once

#include <array>
#include <cstdlib>
#include <deque>
#include <listcheck/listcheck.hpp>

#include "fault.h"

inline constexpr int kNodes = 4;
inline constexpr int kLists = 2;

template <class Handle>
struct Links {
  Handle next{}, prev{};
};

struct Contents {
  std::uint8_t value = 0;
  std::uint8_t key = 0;
  bool is_marked = false;
  bool is_freed = false;
  std::array<std::uint8_t, 3> cargo{};
};

// Numbered from 1, with a free list that is last in, first out.
class Pooled {
 public:
  using Handle = std::uint8_t;
  struct Cell : Links<Handle>, Contents {};

  Pooled() {
    for (Handle node = kNodes; node != 0; --node) give_back(node);
  }

  Handle free_head() const { return spare_; }

  Cell& cell(Handle node) { return cells_.at(node); }
  Handle take() { return spare_ == 0 ? 0 : std::exchange(spare_, cell(spare_).next); }
  void give_back(Handle node) { cell(node) = {{std::exchange(spare_, node)}, {}}; }

 private:
  std::array<Cell, kNodes + 1> cells_;
  Handle spare_ = 0;
};

struct Pointed {
  struct Cell : Links<Cell*>, Contents {};
  using Handle = Cell*;
};

// Freed nodes are kept, so that reading one is noticed without a sanitizer. Only a fault may lead to that.
class Heap : public Pointed {
 public:
  int live_count() const { return live_; }

  static Cell& cell(Handle node) {
    if (node->is_freed && fault_is("")) std::abort();
    return *node;
  }
  Handle take() {
    ++live_;
    return &cells_.emplace_back();
  }
  void give_back(Handle node) {
    --live_;
    *node = {};
    node->is_freed = true;
  }

 private:
  std::deque<Cell> cells_;
  int live_ = 0;
};

class Supplied : public Pointed {
 public:
  Handle handle(int index) { return &cells_.at(index); }

  static Cell& cell(Handle node) { return *node; }
  static void give_back(Handle node) { *node = {}; }

 private:
  std::array<Cell, kNodes> cells_;
};

// It shows listcheck the sizes and values, and no links.
template <class Memory>
struct Store : Memory {
  using Handle = typename Memory::Handle;
  using Memory::cell;

  int size(int list) const { return roots[list].size; }
  std::uint8_t value(Handle node) { return cell(node).value; }

  Handle first(int list) const { return roots[list].first; }
  Handle last(int list) const { return roots[list].last; }
  Handle after(int list, Handle node) { return node == last(list) ? Handle{} : cell(node).next; }
  Handle before(int list, Handle node) { return node == first(list) ? Handle{} : cell(node).prev; }
  Handle nth(int list, int place) {
    Handle node = first(list);
    while (node && place-- > 0) node = after(list, node);
    return node;
  }
  Handle first_where(int list, auto matches) {
    Handle node = first(list);
    while (node && !matches(cell(node))) node = after(list, node);
    return node;
  }
  bool is_full() const { return size(0) + size(1) == kNodes; }

  // Before `at`, or last if that is null.
  Handle attach(int list, Handle at, Handle node) {
    const Handle left = at ? before(list, at) : last(list);
    join(list, left, node);
    join(list, node, at);
    resize(list, +1);
    return node;
  }
  Handle detach(int list, Handle node) {
    join(list, before(list, node), after(list, node));
    resize(list, -1);
    return node;
  }
  Handle create(int list, Handle at, int value) {
    const Handle node = this->take();
    if (!node) return {};
    cell(node).value = static_cast<std::uint8_t>(value);
    return attach(list, at, node);
  }
  Handle discard(int list, Handle node) {
    if (node) this->give_back(detach(list, node));
    return node;
  }

  struct Root {
    Handle first{}, last{};
    int size = 0;
  } roots[kLists];
  bool is_ring = false;

 private:
  void join(int list, Handle left, Handle right) {
    (left ? cell(left).next : roots[list].first) = right;
    (right ? cell(right).prev : roots[list].last) = left;
  }
  void resize(int list, int change) {
    roots[list].size += change;
    if (!is_ring || !first(list)) return;
    cell(last(list)).next = first(list);
    cell(first(list)).prev = last(list);
  }
};

template <class Memory>
struct Linked : Store<Memory> {
  using Handle = typename Memory::Handle;

  Handle head(int list) const { return this->first(list); }
  Handle tail(int list) const { return this->last(list); }
  Handle next(Handle node) { return this->cell(node).next; }
  Handle prev(Handle node) { return this->cell(node).prev; }
};

template <class Memory>
constexpr listcheck::Shape shape_of(listcheck::Shape shape = {}) {
  shape.capacity = kNodes;
  shape.lists = kLists;
  shape.first = std::is_same_v<Memory, Pooled> ? 1 : 0;
  shape.caller_nodes = std::is_same_v<Memory, Supplied>;
  if (std::is_same_v<Memory, Pooled>) shape.reuse = listcheck::Reuse::lifo;
  return shape;
}
