#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/hash/hash.hpp"

namespace hash {

template <int kCapacity, int kBuckets>
struct Adapter {
  using Objects = Table<kCapacity, kBuckets>;
  static constexpr listcheck::Shape shape{.capacity = kCapacity,
                                          .lists = kBuckets,
                                          .reuse = listcheck::Reuse::lifo,
                                          .duplicates = listcheck::Duplicates::refuse,
                                          .key_bits = 32};

  void init() { table.init(); }
  Object* insert(std::uint32_t key, int value) { return table.add(key, value); }
  Object* find(std::uint32_t key) const { return table.find(key); }
  bool destroy(std::uint32_t key) { return table.destroy(key); }

  Object* remove(std::uint32_t key) {
    Object* object = table.remove(key);
    if (object != nullptr) table.recycle(object);
    return object;
  }

  void iterate(auto visit) const {
    typename Objects::Iterator iterator(table);
    while (Object* object = iterator.next()) visit(object);
  }

  // Deleting behind the iterator is part of what the table promises.
  void remove_if(int value) {
    iterate([&](Object* object) {
      if (object->kind == value) table.destroy(object->id);
    });
  }

  void clear() {
    iterate([&](Object* object) { table.destroy(object->id); });
  }

  static int bucket(std::uint32_t key) { return Objects::bucket_of(key); }
  Object* handle(int index) { return &table.objects[index]; }
  Object* head(int list) const { return table.chains[list].first; }
  Object* tail(int list) const { return table.chains[list].last; }
  Object* free_head() const { return table.spare; }
  auto live_count() const { return table.count; }
  auto destructions() { return std::exchange(table.destroyed, 0); }
  static Object* next(Object* node) { return node->next; }
  static Object* prev(Object* node) { return node->prev; }
  static auto key(Object* node) { return node->id; }
  static auto value(Object* node) { return node->kind; }

  Objects table;
};

using Full = Adapter<1024, 512>;
using Small = Adapter<4, 2>;

}  // namespace hash
