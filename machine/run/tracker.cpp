#include "machine/run/tracker.hpp"

#include "machine/run/listing.hpp"
#include "support/relaxed.hpp"

namespace listcheck::detail {
namespace {

// A store on every instruction would have workers fight over the cache line.
void mark(bool& fact) {
  if (!load_relaxed(fact)) store_relaxed(fact, true);
}

}  // namespace

void Tracker::before(Machine& machine, std::uint16_t pc) {
  Decoded& decoded = decoded_[pc];
  const std::uint8_t opcode = machine.memory().byte(pc);
  if (decoded.length != 0 && decoded.opcode == opcode) [[likely]]
    return;
  const Instruction instruction = instruction_at(machine.descriptor().cpu, machine.memory(), pc);
  decoded = {opcode, instruction.length, instruction.flow != Flow::onward || instruction.conditional,
             instruction.target == static_cast<std::uint16_t>(pc + instruction.length)};
}

void Tracker::after(Machine&, const Retired& retired) {
  if (retired.is_stub) return;
  const std::uint16_t from = retired.progress.last_pc, to = retired.progress.pc;
  Footprints::Marks& marks = footprints_.at[from];
  mark(marks.ran);
  if (retired.compared) watcher_.compared(from, retired.compared->left, retired.compared->right);
  const Decoded decoded = decoded_[from];
  if (!decoded.can_jump) return;
  const bool is_next = to == static_cast<std::uint16_t>(from + decoded.length);
  if (is_next) mark(marks.fell_through);
  if (!is_next || decoded.jumps_to_next) mark(marks.jumped);
  watcher_.branched(from, to);
}

}  // namespace listcheck::detail
