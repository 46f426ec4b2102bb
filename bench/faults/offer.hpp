#pragma once

#include <listcheck/listcheck.hpp>

#include "bench/faults/planted.hpp"

namespace bench {

// Offers each of a structure's planted faults to listcheck as a subject, and the structure with none:
// hash/unplanted.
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

}  // namespace bench
