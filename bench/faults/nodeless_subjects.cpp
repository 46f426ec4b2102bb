#include "bench/faults/array.hpp"
#include "bench/faults/first_fit.hpp"
#include "bench/faults/heap.hpp"
#include "bench/faults/offer.hpp"
#include "bench/faults/ring.hpp"
#include "bench/faults/table.hpp"

namespace bench {
namespace {

[[maybe_unused]] const bool kAreNodelessOffered =
    offer<PlantedRing>("ring") && offer<PlantedArray>("array") && offer<PlantedHeap>("heap") &&
    offer<PlantedTable>("table") && offer<PlantedFirstFit>("first-fit");

}  // namespace
}  // namespace bench
