// What running a trace comes to on the machine: calls, each with the registers and memory that it starts
// from.
#pragma once

#include "machine/run/mainboard.hpp"
#include "models/step.hpp"

namespace listcheck::detail {

struct ByteStore {
  BusWrite write;
  std::string remark;
};

struct PlainCall {
  std::optional<Location> address;  // without one, there are only the stores
  FixedSlots registers{};
  std::vector<ByteStore> stores;     // the call's bank, `set` places, and cc65's stack with its pointer
  std::vector<std::uint8_t> pushed;  // arguments on the CPU's stack, from the lowest address
  std::vector<ByteStore> end;        // where it ends without returning: the three bytes that are there
};

// The calls of init or of one step. A step that was skipped has none.
struct CallGroup {
  std::string title;
  std::vector<PlainCall> calls;
};

struct PlainCalls {
  std::vector<CallGroup> groups;  // up to the first that fails
  PropertySet broken;             // by the last
  Stacks stacks;
  // By address, once all has run.
  std::vector<bool> is_needed;   // it holds code, a field, a stack or anything else that the calls rely on
  std::vector<bool> is_written;  // by anything, start-up code included
  // Of the Z80's registers.
  bool uses_index_registers = false;
  bool uses_shadow_registers = false;
  bool uses_i = false, uses_r = false;
};

// Without interrupts. It stops early once there are more than `most_calls`.
PlainCalls record_plain_calls(Descriptor descriptor, std::span<const Step> steps, std::size_t most_calls);

}  // namespace listcheck::detail
