#include "machine/hardware/hardware.hpp"

namespace listcheck::detail {

std::span<const BuiltInMachine> built_in_machines() {
  static constexpr BuiltInMachine kMachines[] = {
#include "built_in_machines.inc"
  };
  return kMachines;
}

}  // namespace listcheck::detail
