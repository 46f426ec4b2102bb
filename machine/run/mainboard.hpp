// What a core is plugged into: the memory, and the rules for the accesses that its flags do not settle.
#pragma once

#include <map>

#include "machine/hardware/cell_map.hpp"
#include "machine/run/incident.hpp"
#include "machine/run/memory.hpp"

// A core's loop has such a call at every access. One that saves the caller's registers spares the loop its
// spills.
#if defined(__clang__) && defined(__x86_64__)
#define LISTCHECK_SLOW_ACCESS [[gnu::noinline, gnu::cold]] __attribute__((preserve_most))
#else
#define LISTCHECK_SLOW_ACCESS [[gnu::noinline, gnu::cold]]
#endif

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
  CellMap<bool> is_stack_only;  // within the stack's reach, and so far only written as stack
};

struct Mainboard {
  // `sp` is the lowest address of the stack that is in use.
  LISTCHECK_SLOW_ACCESS void guarded_write(std::uint16_t address, std::uint8_t byte, std::uint16_t pc,
                                           std::uint16_t sp);
  LISTCHECK_SLOW_ACCESS void unwritten_read(std::uint16_t address, std::uint16_t pc);
  LISTCHECK_SLOW_ACCESS void unwritten_pull(std::uint16_t address, std::uint16_t pc);
  // Both say whether the mapper answered.
  [[gnu::noinline]] bool out(BusWrite write);
  [[gnu::noinline]] std::optional<std::uint8_t> in(std::uint16_t port);

  // Something other than the stack was written there.
  void note_variable(Physical cell) const {
    if (stack_watch != nullptr && stack_watch->is_stack_only.get(cell))
      stack_watch->is_stack_only[cell] = false;
  }

  Memory memory;
  Cpu cpu = Cpu::mos6502;
  Stacks stacks;
  std::uint32_t lasting_ir = 0;  // the ir::lasting_bits of slot::kIr
  Incidents incidents;
  const SymbolTable* symbols = nullptr;
  std::map<Physical, bool> is_bit_skip;  // of the instructions met so far: see bit_skips.hpp
  StackWatch* stack_watch = nullptr;
  std::uint32_t deepest = 0;  // that the stack is known to reach in this call
  // The last instruction that pulled from the stack, and the last two cells pulled.
  Location puller;
  std::array<Memory::Cell, 2> pulled{};
};

}  // namespace listcheck::detail
