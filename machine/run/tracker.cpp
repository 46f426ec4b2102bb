#include "machine/run/tracker.hpp"

#include "machine/run/listing.hpp"
#include "support/relaxed.hpp"

namespace listcheck::detail {
namespace {

// A store on every instruction would have workers fight over the cache line.
void mark(bool& fact) {
  if (!load_relaxed(fact)) store_relaxed(fact, true);
}

// A page's key is its first location, with a 1 in the low byte.
std::uint32_t key_of(Location pc) {
  return (pc.address() / kPageSize) << 24 | (index_of(pc) / kPageSize * kPageSize) | 1;
}

}  // namespace

std::map<Location, Footprints::Marks> marks_of(const Footprints& footprints) {
  std::map<Location, Footprints::Marks> all;
  for (std::uint32_t page = 0; page < Footprints::kPages; ++page) {
    const std::uint32_t key = footprints.keys[page];
    for (std::uint32_t offset = 0; key != 0 && offset < kPageSize; ++offset) {
      const Footprints::Marks marks = footprints.at[page][offset];
      if (!marks.ran) continue;
      Footprints::Marks& known =
          all[Location((key >> 24) * kPageSize, Physical{key % kMostCells - 1 + offset})];
      known = {true, known.jumped || marks.jumped, known.fell_through || marks.fell_through};
    }
  }
  return all;
}

void Tracker::before(Machine& machine, Location pc) {
  Decoded& decoded = decoded_[pc];
  const std::uint8_t opcode = machine.memory().byte(pc);
  if (decoded.length != 0 && decoded.opcode == opcode) [[likely]]
    return;
  const Instruction instruction = instruction_at(machine.descriptor().cpu, machine.memory(), pc);
  const std::optional<std::uint32_t> page = footprints_.claim(key_of(pc), index_of(pc) / kPageSize);
  decoded = {opcode, instruction.length, instruction.flow != Flow::onward || instruction.conditional,
             instruction.target == static_cast<std::uint16_t>(pc.address() + instruction.length),
             page ? &footprints_.at[*page][pc.address() % kPageSize] : &spare_};
}

void Tracker::after(Machine& machine, const Retired& retired) {
  if (retired.is_stub) return;
  const Location last = retired.progress.last;
  const Decoded decoded = decoded_.get(last);
  const std::uint32_t from = index_of(last);
  Footprints::Marks& marks = *decoded.marks;
  mark(marks.ran);
  if (retired.compared) watcher_.compared(from, retired.compared->left, retired.compared->right);
  if (!decoded.can_jump) return;
  const bool is_next = retired.progress.pc == static_cast<std::uint16_t>(last.address() + decoded.length);
  if (is_next) mark(marks.fell_through);
  if (!is_next || decoded.jumps_to_next) mark(marks.jumped);
  watcher_.branched(from, index_of(machine.memory().at(retired.progress.pc)));
}

}  // namespace listcheck::detail
