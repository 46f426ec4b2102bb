#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/free-used/free_used.hpp"

namespace free_used {

template <int kCapacity, Fault kFault = Fault::none>
struct Adapter {
  static constexpr listcheck::Shape shape{
      .capacity = kCapacity, .reuse = listcheck::Reuse::fifo, .value_bits = 16, .value_from_subject = true};

  void init() { objects.init(); }
  Node* push_front(int, int) { return objects.add_front(); }
  Node* push_back(int, int) { return objects.add_back(); }
  Node* insert_before(int, Node* at, int) { return objects.add_before(at); }
  Node* insert_after(int, Node* at, int) { return objects.add_after(at); }
  void remove(int, Node* node) { objects.remove(node); }
  Node* find(int, int id) const { return objects.find(id); }

  Node* handle(int index) { return &objects.nodes[index]; }
  Node* head(int) const { return objects.used.first; }
  Node* tail(int) const { return objects.used.last; }
  Node* free_head() const { return objects.free.first; }
  Node* free_tail() const { return objects.free.last; }
  static Node* next(Node* node) { return node->next; }
  static Node* prev(Node* node) { return node->prev; }
  static Node* free_prev(Node* node) { return node->prev; }
  static auto value(Node* node) { return node->id; }

  Objects<kCapacity, kFault> objects;
};

template <Fault kFault = Fault::none>
using Full = Adapter<1024, kFault>;
template <Fault kFault = Fault::none>
using Small = Adapter<4, kFault>;

}  // namespace free_used
