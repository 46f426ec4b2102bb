// The CPU cores behind one interface. Each is compiled twice and no more, because a core is slow to compile:
// once into a loop that only checks, and once as a single step that also says what it did.
#pragma once

#include <variant>

#include "machine/cpu/mos6502_state.hpp"
#include "machine/cpu/sm83_state.hpp"
#include "machine/cpu/z80_state.hpp"
#include "machine/run/mainboard.hpp"

namespace listcheck::detail {

using CoreState = std::variant<Mos6502State, Z80State, Sm83State>;

// How far a core came.
struct Progress {
  std::uint32_t cycles = 0;
  Location last;  // of the last instruction; with no cycles there was none
  std::uint16_t pc = 0;
  Halt halt = Halt::running;
};

// What one instruction did.
struct Retired {
  struct Write {
    Location to;
    std::uint8_t byte = 0;
    bool is_push = false;
  };
  struct Comparison {
    std::uint16_t left = 0, right = 0;
  };

  // Of data and of the stack.
  struct Reads {
    const Location* begin() const { return addresses.data(); }
    const Location* end() const { return addresses.data() + count; }

    std::array<Location, 3> addresses{};  // rti and lda (zp),y make the most
    std::uint8_t count = 0;
  };

  Progress progress;
  Reads reads;
  std::array<Write, 3> writes;  // dropped ones included; brk makes the most
  std::uint8_t write_count = 0;
  bool is_stub = false;
  bool sent = false;             // `port` was written
  bool met_mapper = false;       // by a write, or through a port
  std::optional<BusWrite> port;  // that it wrote or read
  std::optional<Comparison> compared;
};

class Core {
 public:
  // Takes the registers from their slots. The rest is as a call finds it: running, with interrupts enabled.
  virtual void begin(CoreState& state, const Number* slots) const = 0;
  // The same in the middle of a call: it ends a wait, and leaves the rest alone.
  virtual void load(CoreState& state, const Number* slots) const = 0;
  virtual void save(const CoreState& state, Number* slots) const = 0;
  // A maskable one, before the next instruction.
  virtual bool accepts_interrupt(const CoreState& state) const = 0;

  // Until the CPU halts, has used `budget` cycles, or comes to a trap or to an unwritten byte.
  virtual Progress run(CoreState& state, Mainboard& board, std::uint32_t budget) const = 0;
  // One instruction, wherever it lies.
  virtual Retired step(CoreState& state, Mainboard& board) const = 0;

 protected:
  ~Core() = default;
};

inline constexpr Memory::Cell kStopsCore = Memory::kTrap | Memory::kUnwritten;

const Core& mos6502_core();
const Core& wdc65c02_core();
const Core& z80_core(bool is_next);
const Core& sm83_core();
const Core& core_of(Cpu cpu);

}  // namespace listcheck::detail
