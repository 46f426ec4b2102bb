#pragma once

#include "machine/run/machine.hpp"
#include "props/capabilities/snapshots.hpp"

namespace listcheck::detail {

// Just after a rewind. A byte that is still uninitialised differs from one that holds any value.
std::unique_ptr<Snapshots> snapshots_of(const Descriptor& descriptor, Mainboard& board, Extent extent);

}  // namespace listcheck::detail
