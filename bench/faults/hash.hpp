#pragma once

#include "bench/faults/planted.hpp"
#include "impls/hash/adapter.hpp"

namespace bench {

struct PlantedHash : hash::Full {
  using Object = hash::Object;

  Object* insert(std::uint32_t key, int value) {
    auto& chain = table.chains[bucket(key)];
    const bool is_taken = has("hash/duplicate-first-only") ? chain.first != nullptr && chain.first->id == key
                                                           : table.find(key) != nullptr;
    if (is_taken) return nullptr;
    Object* const object = table.spare;
    if (object != nullptr || has("hash/counts-refusals")) ++table.count;
    if (has("hash/count-in-a-byte")) table.count &= 0xFF;
    if (object == nullptr) return nullptr;
    table.spare = object->next;
    *object = {chain.last, nullptr, key, static_cast<std::uint8_t>(value)};
    (chain.last != nullptr ? chain.last->next : chain.first) = object;
    return chain.last = object;
  }

  Object* find(std::uint32_t key) const {
    if (has("hash/all-ones-is-absent") && key == 0xFFFFFFFF) return nullptr;
    const std::uint32_t compared = has("hash/short-compare") ? 0xFFFF : 0xFFFFFFFF;
    int probes = 0;
    for (Object* object = head(bucket(key)); object != nullptr; object = object->next) {
      if (((object->id ^ key) & compared) == 0) return object;
      if (has("hash/eight-probes") && ++probes == 8) break;
    }
    return nullptr;
  }

  Object* remove(std::uint32_t key) {
    Object* const object = table.remove(key);
    if (object == nullptr) return nullptr;
    if (object->prev != nullptr) {
      if (has("hash/stale-last") && object->next == nullptr) table.chains[bucket(key)].last = object;
      if (has("hash/cuts-chain")) object->prev->next = nullptr;
    }
    const auto index = static_cast<int>(object - handle(0));
    table.recycle(handle(has("hash/recycles-by-low-byte") ? index & 0xFF : index));
    return object;
  }

  void iterate(auto visit) const {
    for (int list = 0; list < (has("hash/skips-last-bucket") ? 511 : 512); ++list) {
      for (Object* object = head(list); object != nullptr; object = object->next) visit(object);
    }
  }

  void remove_if(int value) {
    for (int list = 0; list < 512; ++list) {
      for (Object* object = head(list); object != nullptr;) {
        Object* const ahead = object->next;
        const bool is_doomed = object->kind == value;
        if (is_doomed) table.destroy(object->id);
        // A deleted object's link leads into the spare ones, not along its chain.
        object = has("hash/reads-after-delete") && is_doomed ? nullptr : ahead;
      }
    }
  }
};

}  // namespace bench
