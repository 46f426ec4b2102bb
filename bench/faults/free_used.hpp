#pragma once

#include "bench/faults/planted.hpp"
#include "impls/free-used/adapter.hpp"

namespace bench {

struct PlantedFreeUsed : free_used::Full<> {
  using Node = free_used::Node;

  Node* insert_before(int, Node* at, int) {
    Node* const first = objects.used.first;
    Node* const node = objects.add_before(at);
    if (has("free-used/before-keeps-first")) objects.used.first = first;
    return node;
  }

  Node* insert_after(int, Node* at, int) {
    Node* const node = objects.free.first;
    if (!has("free-used/after-when-full") && node == nullptr) return nullptr;
    objects.free.unlink(node);
    Node* const after = at->next;
    objects.used.link(at, node, after);
    if (has("free-used/after-no-back-link") && after != nullptr) after->prev = at;
    return node;
  }

  void remove(int, Node* node) {
    auto& [nodes, free, used] = objects;
    Node* after = node->next;
    if (has("free-used/link-on-next-page") && place_in_page(node) + sizeof(Node*) >= 256) after = nullptr;
    if (has("free-used/last-by-low-byte") && place_in_page(node) == place_in_page(used.last)) after = nullptr;
    (node->prev != nullptr ? node->prev->next : used.first) = after;
    if (!(has("free-used/stale-tail") && used.first == nullptr))
      (after != nullptr ? after->prev : used.last) = node->prev;

    const bool was_exhausted = free.first == nullptr;
    free.append(node);
    if (has("free-used/lost-queue") && was_exhausted) free.first = nullptr;
  }

  Node* find(int, int id) const {
    const int compared = has("free-used/find-low-byte") ? 0xFF : 0xFFFF;
    std::uint8_t walked = 0;
    for (Node* node = objects.used.first; node != nullptr; node = node->next) {
      if (has("free-used/find-skips-last") && node->next == nullptr) break;
      if (((node->id ^ id) & compared) == 0) return node;
      if (has("free-used/find-assumes-order") && node->id > id) break;
      if (has("free-used/find-counts-in-a-byte") && ++walked == 0) break;
    }
    return nullptr;
  }

  // As if the pool began on a page of 256 bytes.
  std::size_t place_in_page(const Node* node) const {
    return static_cast<std::size_t>(node - objects.nodes.data()) * sizeof(Node) % 256;
  }
};

}  // namespace bench
