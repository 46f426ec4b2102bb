// From the places where compiled functions take their arguments, the convention and each one's prototype.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// The places of its arguments, in the order of the prototype.
using Prototype = std::vector<Port>;

struct Prototypes {
  std::string_view abi;  // empty if no routine needs one
  std::map<const Routine*, Prototype> of;
};

// Where a function leaves a result of `size` bytes.
Port return_port(Cpu cpu, std::string_view abi, unsigned size);

// Gives each routine a constant for every argument that the model has no use for, or a doubt if no prototype
// fits.
Prototypes find_prototypes(const Context& context, std::span<BoundRoutine* const> routines);

}  // namespace listcheck::detail::starter
