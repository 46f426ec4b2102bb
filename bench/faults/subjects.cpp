// Offers each planted fault to listcheck as a subject, and each rewritten structure with none:
// hash/unplanted.
#include "bench/faults/free_used.hpp"
#include "bench/faults/hash.hpp"
#include "bench/faults/soa_roots.hpp"
#include "bench/faults/stack_alloc.hpp"

namespace bench {
namespace {

template <class Adapter>
bool offer(const std::string& structure) {
  using namespace listcheck::detail;
  const auto make = [](const std::string& name) {
    planted = find_fault(name);
    return make_native<Adapter>(name);
  };
  const Registration sound(make, false, structure + "/unplanted");
  for (const std::string_view fault : kFaults) {
    if (fault.starts_with(structure)) const Registration faulty(make, true, std::string(fault));
  }
  return true;
}

[[maybe_unused]] const bool kAreOffered =
    offer<PlantedSoaRoots>("soa-roots") && offer<PlantedFreeUsed>("free-used") &&
    offer<PlantedStackAlloc>("stack-alloc") && offer<PlantedHash>("hash");

}  // namespace
}  // namespace bench
