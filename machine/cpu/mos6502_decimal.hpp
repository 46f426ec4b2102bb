// Decimal arithmetic, digits above 9 included. It is rare, so it stays out of line; it takes and gives
// values, so that the core's state can stay in registers.
#pragma once

#include <cstdint>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail::mos6502 {

struct DecimalResult {
  std::uint8_t a, n_source, z_source;
  bool carry, overflow;
};

[[gnu::const]] DecimalResult decimal_adc(Cpu cpu, std::uint8_t a, std::uint8_t operand, bool carry);
[[gnu::const]] DecimalResult decimal_sbc(Cpu cpu, std::uint8_t a, std::uint8_t operand, bool carry);
[[gnu::const]] DecimalResult decimal_arr(std::uint8_t anded, bool carry);

}  // namespace listcheck::detail::mos6502
