// What each instruction's results depend on. It is found by running the core on sample states and changing
// one input at a time, so there is no second description of a CPU to keep in step with the first.
#pragma once

#include <bit>
#include <memory>

#include "machine/run/core.hpp"
#include "machine/run/listing.hpp"

namespace listcheck::detail {

// Each flag, and each byte of the other registers but for the program counter and the stack pointer.
std::vector<Register> parts_of(Cpu cpu);

// An instruction's operands are numbered: the parts, the bytes that it reads, its own bytes, and those that
// it writes. A set of them has a bit for each.
namespace operand {

using Set = std::uint64_t;
inline constexpr unsigned kRead = 40, kCode = 43, kWritten = 47, kCount = 50;

constexpr Set only(unsigned operand) { return Set{1} << operand; }

template <class Visit>
[[gnu::always_inline]] inline void for_each(Set set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<unsigned>(std::countr_zero(set)));
}

}  // namespace operand

struct Dataflow {
  struct Result {
    enum class Kind : std::uint8_t {
      computed,
      copy,   // of its one source
      bit,    // a flag, from the same bit of a byte
      flags,  // a byte that holds each flag at its own bit
    };

    std::uint8_t to = 0;
    Kind kind = Kind::computed;
    operand::Set from = 0;
  };

  operand::Set steering = 0;  // decides an address, the time, the stack pointer or the next instruction
  operand::Set sources = 0;   // of all its results
  operand::Set changed = 0;
  operand::Set involved = 0;  // any of the three
  std::vector<Result> results;
};

class DataflowTable {
 public:
  // Where there is a mapper to hear them, what goes to a port steers.
  DataflowTable(Cpu cpu, const Core& core, bool ports_steer = false, unsigned samples = 256);
  ~DataflowTable();

  const Dataflow& of(const CodeBytes& code) {
    const Opcode opcode = opcode_of(code);
    std::unique_ptr<Dataflow>& known = known_[opcode.index];
    if (!known) [[unlikely]]
      known = learn(code, opcode.bytes);
    return *known;
  }

 private:
  class Bench;
  struct Opcode {
    unsigned index = 0;
    unsigned bytes = 0;  // a bit for each that is not an operand
  };

  Opcode opcode_of(const CodeBytes& code) const {
    const bool is_z80 = cpu_ == Cpu::z80 || cpu_ == Cpu::z80n;
    if (!is_6502(cpu_) && code[0] == 0xCB) return {0x100U | code[1], 0b11};
    if (is_z80 && code[0] == 0xED) return {0x200U | code[1], 0b11};
    if (!is_z80 || (code[0] | 0x20) != 0xFD) return {code[0], 0b1};
    const unsigned page = code[0] == 0xDD ? 0x300 : 0x500;
    return code[1] == 0xCB ? Opcode{page + 0x100 + code[3], 0b1011} : Opcode{page + code[1], 0b11};
  }
  std::unique_ptr<Dataflow> learn(const CodeBytes& code, unsigned opcode_bytes);

  Cpu cpu_;
  unsigned samples_;
  std::unique_ptr<Bench> bench_;
  std::vector<std::unique_ptr<Dataflow>> known_;
};

}  // namespace listcheck::detail
