#pragma once

#include "bench/faults/free_used.hpp"
#include "bench/faults/hash.hpp"
#include "bench/faults/soa_roots.hpp"
#include "bench/faults/stack_alloc.hpp"
#include "bench/peers/free_used_rig.hpp"
#include "bench/peers/hash_rig.hpp"
#include "bench/peers/soa_roots_rig.hpp"
#include "bench/peers/stack_alloc_rig.hpp"

namespace bench {

template <template <class> class Rig, class Sound, class Planted>
bool with_rig_of(std::string_view structure, std::string_view subject, auto use) {
  if (!subject.starts_with(structure)) return false;
  const std::string_view variant = subject.substr(structure.size());
  planted = find_fault(subject);
  if (variant == "/native") {
    use.template operator()<Rig<Sound>>();
  } else if (variant == "/unplanted" || planted < kFaults.size()) {
    use.template operator()<Rig<Planted>>();
  } else {
    return false;
  }
  return true;
}

// Calls `use.operator()<Rig>()` for the subject of that name. Says whether there is one.
bool with_rig(std::string_view subject, auto use) {
  return with_rig_of<SoaRootsRig, soa_roots::Full<>, PlantedSoaRoots>("soa-roots", subject, use) ||
         with_rig_of<FreeUsedRig, free_used::Full<>, PlantedFreeUsed>("free-used", subject, use) ||
         with_rig_of<StackAllocRig, stack_alloc::Full<>, PlantedStackAlloc>("stack-alloc", subject, use) ||
         with_rig_of<HashRig, hash::Full, PlantedHash>("hash", subject, use);
}

}  // namespace bench
