// A free list and a used list, linked by pointers, over one pool. Nodes are reused first in, first out.
#pragma once

#include <array>
#include <cstdint>

namespace free_used {

enum class Fault {
  none,
  stale_tail,  // removing a list's only node clears the first pointer twice, and the last pointer never
};

struct Node {
  Node* prev;
  Node* next;
  std::uint16_t id;
};

template <Fault kFault>
struct List {
  // Between two neighbours, either of which may be null.
  void link(Node* before, Node* node, Node* after) {
    node->prev = before;
    node->next = after;
    (before != nullptr ? before->next : first) = node;
    (after != nullptr ? after->prev : last) = node;
  }

  // Testing `first` is what hides a stale `last`.
  void append(Node* node) { link(first != nullptr ? last : nullptr, node, nullptr); }

  void unlink(Node* node) {
    if (kFault == Fault::stale_tail && node->prev == nullptr && node->next == nullptr) {
      first = nullptr;
      return;
    }
    (node->prev != nullptr ? node->prev->next : first) = node->next;
    (node->next != nullptr ? node->next->prev : last) = node->prev;
  }

  Node* first;
  Node* last;
};

template <int kCapacity, Fault kFault = Fault::none>
struct Objects {
  void init() {
    free = used = {};
    for (int id = 0; id < kCapacity; ++id) {
      nodes[id].id = static_cast<std::uint16_t>(id);
      free.append(&nodes[id]);
    }
  }

  // Each gives null when no node is free.
  Node* add_front() { return add_between(nullptr, used.first); }
  Node* add_back() { return add_between(used.first != nullptr ? used.last : nullptr, nullptr); }
  Node* add_before(Node* at) { return add_between(at->prev, at); }
  Node* add_after(Node* at) { return add_between(at, at->next); }

  void remove(Node* node) {
    used.unlink(node);
    free.append(node);
  }

  Node* find(int id) const {
    Node* node = used.first;
    while (node != nullptr && node->id != id) node = node->next;
    return node;
  }

  Node* add_between(Node* before, Node* after) {
    Node* node = free.first;
    if (node == nullptr) return nullptr;
    free.unlink(node);
    used.link(before, node, after);
    return node;
  }

  std::array<Node, kCapacity> nodes;
  List<kFault> free, used;
};

}  // namespace free_used
