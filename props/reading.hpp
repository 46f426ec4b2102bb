#pragma once

#include <cstdint>

namespace listcheck::detail {

// How a subject is read after each step, from the quickest way to the wariest.
enum class Reading : std::uint8_t {
  logged,   // a native subject's bytes, and only those that the write log names where it can be trusted
  bulk,     // all its bytes, or what an emulated one wrote
  careful,  // each cell that is compared, through the adapter
  walk,     // by the definition alone, with no fast path
  none,     // see Checker::read_by
};

}  // namespace listcheck::detail
