// What the user's code has written, as Clang's instrumentation reports it to write_hooks.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace listcheck::detail {

struct WriteLog {
  struct Write {
    std::uintptr_t address, size;
  };

  [[gnu::always_inline]] void note(const void* place, std::uintptr_t size) {
    const auto address = reinterpret_cast<std::uintptr_t>(place);
    if (address < end && address + size > start) writes[count++ % writes.size()] = {address, size};
  }

  // Only writes to these addresses are kept.
  std::uintptr_t start = 0, end = 0;
  std::size_t count = 0;  // it may exceed the room
  const void* reader = nullptr;
  std::array<Write, 256> writes{};

  // A flag for each edge of the instrumented code, which it sets when it takes that edge.
  std::span<std::uint8_t> edges;
  // For each edge, its address and then 1 if it begins a function.
  std::span<const std::uintptr_t> edge_table;
};

// Constant, since the hooks run before any constructor.
extern constinit WriteLog write_log;

// Whether all the functions of the user's that the program has are instrumented. Even those may write unseen,
// by inline assembly or through the C library.
bool is_user_code_instrumented();

}  // namespace listcheck::detail
