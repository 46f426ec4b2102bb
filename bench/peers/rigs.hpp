#pragma once

#include "bench/faults/array.hpp"
#include "bench/faults/first_fit.hpp"
#include "bench/faults/free_used.hpp"
#include "bench/faults/hash.hpp"
#include "bench/faults/heap.hpp"
#include "bench/faults/ring.hpp"
#include "bench/faults/soa_roots.hpp"
#include "bench/faults/stack_alloc.hpp"
#include "bench/faults/table.hpp"
#include "bench/peers/first_fit_rig.hpp"
#include "bench/peers/free_used_rig.hpp"
#include "bench/peers/hash_rig.hpp"
#include "bench/peers/sequence_rigs.hpp"
#include "bench/peers/soa_roots_rig.hpp"
#include "bench/peers/stack_alloc_rig.hpp"
#include "bench/peers/structs_rig.hpp"
#include "bench/peers/table_rig.hpp"

namespace bench {

template <class Rig>
bool with_planted_rig(std::string_view structure, std::string_view subject, auto use) {
  if (!subject.starts_with(structure)) return false;
  planted = find_fault(subject);
  if (subject.substr(structure.size()) != "/unplanted" && planted == kFaults.size()) return false;
  use.template operator()<Rig>();
  return true;
}

// For a structure that is also bundled.
template <template <class> class Rig, class Sound, class Planted>
bool with_rig_of(std::string_view structure, std::string_view subject, auto use) {
  if (subject != std::string(structure) + "/native")
    return with_planted_rig<Rig<Planted>>(structure, subject, use);
  use.template operator()<Rig<Sound>>();
  return true;
}

// Calls `use.operator()<Rig>()` for the subject of that name. Says whether there is one.
bool with_rig(std::string_view subject, auto use) {
  if (subject == "structs/native") {
    use.template operator()<StructsRig>();
    return true;
  }
  return with_rig_of<SoaRootsRig, soa_roots::Full<>, PlantedSoaRoots>("soa-roots", subject, use) ||
         with_rig_of<FreeUsedRig, free_used::Full<>, PlantedFreeUsed>("free-used", subject, use) ||
         with_rig_of<StackAllocRig, stack_alloc::Full<>, PlantedStackAlloc>("stack-alloc", subject, use) ||
         with_rig_of<HashRig, hash::Full, PlantedHash>("hash", subject, use) ||
         with_rig_of<RingRig, ring::Full, PlantedRing>("ring", subject, use) ||
         with_rig_of<FirstFitRig, first_fit::Full, PlantedFirstFit>("first-fit", subject, use) ||
         with_planted_rig<ArrayRig<PlantedArray>>("array", subject, use) ||
         with_planted_rig<HeapRig<PlantedHeap>>("heap", subject, use) ||
         with_planted_rig<TableRig<PlantedTable>>("table", subject, use);
}

}  // namespace bench
