// Objects by 32-bit id, in doubly linked chains that the id's low bits choose.
#pragma once

#include <array>
#include <cstdint>

namespace hash {

struct Object {
  Object* prev;
  Object* next;  // also links the spare objects
  std::uint32_t id;
  std::uint8_t kind;
};

template <int kCapacity, int kBuckets>
struct Table {
  static_assert((kBuckets & (kBuckets - 1)) == 0, "the id's low bits choose the bucket");

  struct Chain {
    Object* first;
    Object* last;
  };

  // Visits every object once. The caller may delete an object as soon as next() has given it.
  class Iterator {
   public:
    explicit Iterator(const Table& table) : table_(table) {}

    Object* next() {
      while (ahead_ == nullptr && bucket_ < kBuckets) ahead_ = table_.chains[bucket_++].first;
      Object* object = ahead_;
      if (object != nullptr) ahead_ = object->next;
      return object;
    }

   private:
    const Table& table_;
    int bucket_ = 0;
    Object* ahead_ = nullptr;
  };

  static int bucket_of(std::uint32_t id) { return static_cast<int>(id & (kBuckets - 1)); }

  void init() {
    chains.fill({});
    spare = nullptr;
    count = destroyed = 0;
    for (int index = kCapacity; index-- > 0;) recycle(&objects[index]);
  }

  // Gives null when the id is taken, or no object is spare.
  Object* add(std::uint32_t id, std::uint8_t kind) {
    if (spare == nullptr || find(id) != nullptr) return nullptr;
    Object* object = spare;
    spare = object->next;
    Chain& chain = chains[bucket_of(id)];
    *object = {chain.last, nullptr, id, kind};
    (chain.last != nullptr ? chain.last->next : chain.first) = object;
    chain.last = object;
    ++count;
    return object;
  }

  Object* find(std::uint32_t id) const {
    Object* object = chains[bucket_of(id)].first;
    while (object != nullptr && object->id != id) object = object->next;
    return object;
  }

  // Unlinks the object and hands it back. It is the caller's until the caller recycles it.
  Object* remove(std::uint32_t id) {
    Object* object = find(id);
    if (object == nullptr) return nullptr;
    Chain& chain = chains[bucket_of(id)];
    (object->prev != nullptr ? object->prev->next : chain.first) = object->next;
    (object->next != nullptr ? object->next->prev : chain.last) = object->prev;
    --count;
    return object;
  }

  bool destroy(std::uint32_t id) {
    Object* object = remove(id);
    if (object == nullptr) return false;
    ++destroyed;
    recycle(object);
    return true;
  }

  void recycle(Object* object) {
    // Wiped, so that a stale pointer shows.
    object->prev = nullptr;
    object->id = object->kind = 0;
    object->next = spare;
    spare = object;
  }

  std::array<Object, kCapacity> objects;
  std::array<Chain, kBuckets> chains;
  Object* spare;
  std::uint32_t count;
  std::uint32_t destroyed;
};

}  // namespace hash
