#include "bench/faults/free_used.hpp"
#include "bench/faults/hash.hpp"
#include "bench/faults/offer.hpp"
#include "bench/faults/soa_roots.hpp"
#include "bench/faults/stack_alloc.hpp"

namespace bench {
namespace {

[[maybe_unused]] const bool kAreOffered =
    offer<PlantedSoaRoots>("soa-roots") && offer<PlantedFreeUsed>("free-used") &&
    offer<PlantedStackAlloc>("stack-alloc") && offer<PlantedHash>("hash");

}  // namespace
}  // namespace bench
