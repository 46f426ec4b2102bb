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
    incidents.note(Property::crash, {Kind::illegal, progress.last});
  } else if (progress.halt == Halt::waiting) {
    incidents.note(Property::termination, {Kind::halted, progress.last});
  } else if (is_6502_ && board_.memory.byte(progress.last) == kBrk &&
             progress.last.address() != return_address_ && stub_at(progress.last) == nullptr) {
    incidents.note(Property::crash, {Kind::broke, progress.last});
  } else if (progress.cycles > limit) {
    incidents.note(Property::termination, {.pc = progress.last, .expected = limit});
  } else {
    incidents.note(Property::crash, {Kind::no_code, progress.last, board_.memory.at(progress.pc)});
  }
}

// Where the last return went, if that explains why the call never came back: an unbalanced stack made it take
// data for an address. Code that jumps by pushing an address lands on code that an image loaded.
std::optional<Location> Machine::wild_return() const {
  const Memory& memory = board_.memory;
  const Cpu cpu = descriptor_.cpu;
  if (board_.puller.address() == return_address_ ||
      instruction_at(cpu, memory, board_.puller).flow != Flow::ret) {
    return std::nullopt;
  }
  const auto [low, high] = board_.pulled;
  const Location target = memory.at(((low & Memory::kByte) | high << 8) + (is_6502_ ? 1 : 0));
  if (target.address() == return_address_) return std::nullopt;
  if (((low | high) & Memory::kUnwritten) != 0) return target;
  // In any bank: one that was switched away from under its call is no fault of the stack.
  bool follows_call = false;
  for (const std::uint16_t length : {1, 3}) {
    const auto address = static_cast<std::uint16_t>(target.address() - length);
    memory.space().for_each_cell(BankedAddress{address}, [&](Physical cell) {
      const Instruction before = instruction_at(cpu, memory, {address, cell});
      // The padding of another bank may look like `rst`.
      const bool counts = cell == memory.at(address).cell() || (length == 3 && !before.conditional);
      follows_call |= counts && before.flow == Flow::call && before.length == length;
    });
  }
  if (follows_call) return std::nullopt;
  const bool is_code = memory.has(target, Memory::kLoaded) && !memory.has(target, Memory::kWatched);
  return is_code || stub_at(target) != nullptr ? std::nullopt : std::optional(target);
}

}  // namespace listcheck::detail
