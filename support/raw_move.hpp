#pragma once

#include <cstddef>

namespace listcheck::detail {

// The C library's own memmove. In a program with ASan, that name is a loop that is many times slower.
void raw_move(void* to, const void* from, std::size_t size);

}  // namespace listcheck::detail
