#pragma once

#include <string_view>

#include "bench/peers/free_used_rig.hpp"
#include "bench/peers/hash_rig.hpp"
#include "bench/peers/soa_roots_rig.hpp"
#include "bench/peers/stack_alloc_rig.hpp"

namespace bench {

// Calls `use.operator()<Rig>()` for the subject of that name. Says whether there is one.
bool with_rig(std::string_view subject, auto use) {
  const auto offer = [&]<class Rig>(std::string_view name, Rig*) {
    if (subject == name) use.template operator()<Rig>();
    return subject == name;
  };
  return offer("soa-roots/native", static_cast<SoaRootsRig<soa_roots::Full<>>*>(nullptr)) ||
         offer("free-used/native", static_cast<FreeUsedRig<free_used::Full<>>*>(nullptr)) ||
         offer("stack-alloc/native", static_cast<StackAllocRig<stack_alloc::Full<>>*>(nullptr)) ||
         offer("hash/native", static_cast<HashRig<hash::Full>*>(nullptr));
}

}  // namespace bench
