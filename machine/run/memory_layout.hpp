#pragma once

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

// For SymbolTable::fit.
MemoryLayout memory_layout_of(const Descriptor& descriptor);

}  // namespace listcheck::detail
