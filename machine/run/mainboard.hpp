// What a core is plugged into: the memory, and the rules for the accesses that its flags do not settle.
#pragma once

#include "machine/run/incident.hpp"
#include "machine/run/memory.hpp"

namespace listcheck::detail {

// Where the call stacks lie. A top is one past the highest byte, so it may be $10000.
struct Stacks {
  // How far below its top cc65's stack is looked for. Deeper bytes count as state.
  static constexpr std::uint32_t kDeepestC = 0x1000;

  std::uint32_t top = 0;
  std::uint32_t floor = 0;                 // pushes above it need no check
  std::optional<std::uint16_t> c_pointer;  // where cc65's code keeps its own pointer, if it has one
  std::uint32_t c_top = 0;
};

// Tells variables from the call stack, while states are being saved.
struct StackWatch {
  std::array<bool, kAddresses> is_lasting{};   // within the stack's reach: once written other than as stack
  std::array<bool, kAddresses> is_writable{};  // guarded only so that such a write shows
};

struct Mainboard {
  // `sp` is the lowest address of the stack that is in use.
  [[gnu::noinline]] void guarded_write(std::uint16_t address, std::uint8_t byte, std::uint16_t pc,
                                       std::uint16_t sp);
  [[gnu::noinline, gnu::cold]] void unwritten_read(std::uint16_t address, std::uint16_t pc);
  [[gnu::noinline, gnu::cold]] void unwritten_pull(std::uint16_t address, std::uint16_t pc);

  Memory memory;
  Cpu cpu = Cpu::mos6502;
  Stacks stacks;
  std::uint32_t lasting_ir = 0;  // the ir::lasting_bits of slot::kIr
  Incidents incidents;
  std::vector<std::uint16_t> bit_skips;  // see bit_skips.hpp
  StackWatch* stack_watch = nullptr;
  std::uint32_t deepest = 0;  // that the stack is known to reach in this call
  // The last instruction that pulled from the stack, and the last two cells pulled.
  std::uint16_t puller = 0;
  std::array<Memory::Cell, 2> pulled{};
};

}  // namespace listcheck::detail
