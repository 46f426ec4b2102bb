#include "props/outside_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "props/heap.hpp"
#include "props/native/sanitizer.hpp"

// The bounds of the program, from the linker.
extern "C" char __executable_start, end;

namespace listcheck::detail {
namespace {

// The kernel maps nothing below here of its own accord but the program and its heap. Under ASan its shadow
// starts at the second.
constexpr std::uint64_t kLowAddresses = std::uint64_t{1} << 32;
constexpr std::uint64_t kLowAddressesUnderAsan = 0x7FFF0000;

}  // namespace

OutsideState::Generators OutsideState::generators() {
  Generators now{};
  // Leaving a state array notes the position in its first word. The numbers follow, 31 unless the user chose.
  std::array<std::int32_t, 2> spare{};
  char* const state = ::setstate(reinterpret_cast<char*>(spare.data()));
  if (state != nullptr) {
    const auto* words = reinterpret_cast<const std::int32_t*>(state);
    constexpr std::int32_t kTypes = 5, kUsualType = 3, kUsualCount = 31;
    now.random[0] = words[0];
    for (std::int32_t index = 1; index <= (words[0] % kTypes == kUsualType ? kUsualCount : 1); ++index)
      now.random[1] ^= words[index];
    ::setstate(state);
  }
  std::array<unsigned short, 3> seed{};
  std::copy_n(::seed48(seed.data()), seed.size(), now.rand48.begin());
  seed = now.rand48;
  ::seed48(seed.data());
  return now;
}

std::string OutsideState::complaint() const {
  if (generators() != at_start_) {
    return "an operation draws on rand(), random() or drand48(), whose state is the C library's. Give it a "
           "small "
           "generator of its own to prove it";
  }
  for (const Mapping& mapping : writable_mappings()) {
    if (mapping.start >= (has_address_sanitizer() ? kLowAddressesUnderAsan : kLowAddresses)) break;
    const bool is_program = mapping.end > reinterpret_cast<std::uintptr_t>(&__executable_start) &&
                            mapping.start < reinterpret_cast<std::uintptr_t>(&end);
    if (mapping.is_heap || is_program) continue;
    return fmt::format("it has mapped memory at {:#x}. Keep that in a fixed array to prove it",
                       mapping.start);
  }
  return {};
}

}  // namespace listcheck::detail
