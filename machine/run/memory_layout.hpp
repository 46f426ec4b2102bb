#pragma once

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

// For SymbolTable::fit. `descriptor` must outlive it.
MemoryLayout memory_layout_of(const Descriptor& descriptor);

}  // namespace listcheck::detail
