// A Machine's verdict on a call that did not come back.
#include "machine/run/listing.hpp"
#include "machine/run/machine.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint8_t kBrk = 0x00;

}  // namespace

void Machine::judge_no_return(const Progress& progress, std::uint32_t limit) {
  using Kind = Incident::Kind;
  Incidents& incidents = board_.incidents;
  const auto target = descriptor_.spec.skipped.has(Property::stack) ? std::nullopt : wild_return();
  if (target) {
    incidents.note(Property::stack, {Kind::wild_return, board_.puller, *target});
  } else if (progress.halt == Halt::illegal) {
    incidents.note(Property::crash, {Kind::illegal, progress.last_pc});
  } else if (progress.halt == Halt::waiting) {
    incidents.note(Property::termination, {Kind::halted, progress.last_pc});
  } else if (is_6502_ && board_.memory.byte(progress.last_pc) == kBrk &&
             !board_.memory.has(progress.last_pc, Memory::kTrap)) {
    incidents.note(Property::crash, {Kind::broke, progress.last_pc});
  } else if (progress.cycles > limit) {
    incidents.note(Property::termination, {.pc = progress.last_pc, .expected = limit});
  } else {
    incidents.note(Property::crash, {Kind::no_code, progress.last_pc, progress.pc});
  }
}

// Where the last return went, if that explains why the call never came back: an unbalanced stack made it take
// data for an address. Code that jumps by pushing an address lands on code that an image loaded.
std::optional<std::uint16_t> Machine::wild_return() const {
  const Memory& memory = board_.memory;
  const Cpu cpu = descriptor_.cpu;
  if (board_.puller == return_address_ || instruction_at(cpu, memory, board_.puller).flow != Flow::ret) {
    return std::nullopt;
  }
  const auto [low, high] = board_.pulled;
  const std::uint16_t target = ((low & Memory::kByte) | high << 8) + (is_6502_ ? 1 : 0);
  if (target == return_address_) return std::nullopt;
  if (((low | high) & Memory::kUnwritten) != 0) return target;
  for (const std::uint16_t length : {1, 3}) {
    const Instruction before = instruction_at(cpu, memory, target - length);
    if (before.flow == Flow::call && before.length == length) return std::nullopt;
  }
  const bool is_code = memory.has(target, Memory::kLoaded) && !memory.has(target, Memory::kWatched);
  return is_code || stub_at(target) != nullptr ? std::nullopt : std::optional(target);
}

}  // namespace listcheck::detail
