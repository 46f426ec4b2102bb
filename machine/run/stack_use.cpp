#include "machine/run/stack_use.hpp"

#include <utility>

#include "machine/run/room.hpp"

namespace listcheck::detail {
namespace {

// Programs often keep data in the rest of the 6502's stack page.
constexpr std::uint32_t kUsualStackOf6502 = 0x20;
// A pointer further down has been borrowed to move data.
constexpr std::uint32_t kDeepestStack = 0x1000;

}  // namespace

bool is_default_stack(const Descriptor& descriptor, StackKind kind) {
  const MemoryMap& memory = descriptor.memory;
  if (descriptor.boot && descriptor.boot->until) return false;
  return kind == StackKind::cpu ? !memory.stack : memory.c_stack_pointer && !memory.c_stack;
}

std::uint32_t StackUse::lowest_used(const Machine& machine) const {
  if (kind_ == StackKind::c) return machine.memory().word(*machine.board().stacks.c_pointer);
  const CoreState& state = machine.core_state();
  if (const auto* mos = std::get_if<Mos6502State>(&state)) return 0x101 + mos->s;
  const auto* z80 = std::get_if<Z80State>(&state);
  return z80 != nullptr ? z80->sp : std::get<Sm83State>(state).sp;
}

void StackUse::calling(Machine& machine, const Routine&) {
  top_ = kind_ == StackKind::c ? machine.board().stacks.c_top : machine.board().stacks.top;
  lowest_ = lowest_used(machine);
  return_at_ = kind_ == StackKind::cpu ? lowest_ : kAddresses;
}

void StackUse::after(Machine& machine, const Retired& retired) {
  const std::uint32_t before = std::exchange(lowest_, lowest_used(machine));
  const std::uint32_t lowest = std::min(before, lowest_);
  const bool is_page_1 = kind_ == StackKind::cpu && is_6502(machine.descriptor().cpu);
  const auto note = [&](std::uint32_t address, bool overwrites) {
    const bool is_stack = address >= lowest && address < top_ && top_ - lowest <= kDeepestStack;
    if (is_stack && !(overwrites && address - return_at_ < 2)) return;
    data_[address] = true;
    const bool is_near = is_page_1 ? address < top_ && top_ - address <= kUsualStackOf6502
                                   : address < top_ + kStackMargin && address + kLeastStack >= top_;
    if (is_near && !clash_) clash_ = address;
  };
  // Popping too much says nothing of where the data lies.
  if (lowest_ <= before || kind_ == StackKind::c) {
    for (const Location read : retired.reads) note(read.address(), false);
  }
  for (std::size_t i = 0; i < retired.write_count; ++i)
    note(retired.writes[i].to.address(), !retired.writes[i].is_push);
}

}  // namespace listcheck::detail
