// What every CPU core has in common.
//
// A core is a type with a plain `State` and static functions, templated on the bus so that its checks inline:
//
//   struct State { std::uint16_t pc; Halt halt; ... };
//   template <Bus B> static unsigned step(State&, B&);           one instruction; gives its cycles
//   static bool accepts_interrupt(const State&);                 whether a maskable one can be taken now
//
// A core makes only the accesses that the instruction means: none of the hardware's dummy reads and writes.
// It never enters a handler: run/interrupter.hpp calls the handler's operation in its place.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace listcheck::detail {

inline constexpr std::size_t kAddresses = 0x10000;

enum class Cpu : std::uint8_t { mos6502, wdc65c02, z80, z80n, sm83 };

inline constexpr std::array<std::string_view, 5> kCpuNames{"6502", "65c02", "z80", "z80n", "sm83"};

constexpr bool is_6502(Cpu cpu) { return cpu == Cpu::mos6502 || cpu == Cpu::wdc65c02; }
constexpr std::string_view name_of(Cpu cpu) { return kCpuNames[static_cast<std::size_t>(cpu)]; }

enum class Halt : std::uint8_t {
  running,
  illegal,  // an opcode that jams the CPU, is undefined, or is unstable
  waiting,  // HALT, WAI, STP or STOP
};

template <class B>
concept Bus = requires(B bus, std::uint16_t address, std::uint8_t byte) {
  { bus.fetch(address) } -> std::same_as<std::uint8_t>;  // a byte of the instruction
  { bus.read(address) } -> std::same_as<std::uint8_t>;   // data
  { bus.pull(address) } -> std::same_as<std::uint8_t>;   // data popped off the hardware stack
  bus.write(address, byte);
  bus.push(address, byte);  // a write to the hardware stack
  { bus.in(address) } -> std::same_as<std::uint8_t>;
  bus.out(address, byte);
  bus.compared(address, address);  // the operands of a compare or subtraction, as feedback for fuzzing
};

}  // namespace listcheck::detail
