#include "machine/cpu/mos6502_decimal.hpp"

namespace listcheck::detail::mos6502 {
namespace {

// The 65C02 spends a cycle on making N and Z describe the result.
DecimalResult finished(Cpu cpu, DecimalResult result) {
  if (cpu == Cpu::wdc65c02) result.n_source = result.z_source = result.a;
  return result;
}

}  // namespace

DecimalResult decimal_adc(Cpu cpu, std::uint8_t a, std::uint8_t operand, bool carry) {
  unsigned low = (a & 0x0f) + (operand & 0x0f) + carry;
  if (low > 9) low = ((low + 6) & 0x0f) + 0x10;
  // N and V are taken before the high digit is adjusted, and Z from the binary sum.
  const unsigned half_adjusted = (a & 0xf0) + (operand & 0xf0) + low;
  const unsigned sum = half_adjusted >= 0xa0 ? half_adjusted + 0x60 : half_adjusted;
  return finished(cpu, {.a = static_cast<std::uint8_t>(sum),
                        .n_source = static_cast<std::uint8_t>(half_adjusted),
                        .z_source = static_cast<std::uint8_t>(a + operand + carry),
                        .carry = sum > 0xff,
                        .overflow = (~(a ^ operand) & (a ^ half_adjusted) & 0x80) != 0});
}

DecimalResult decimal_sbc(Cpu cpu, std::uint8_t a, std::uint8_t operand, bool carry) {
  const int borrow = carry ? 0 : 1;
  const int binary = a - operand - borrow;
  const int low = (a & 0x0f) - (operand & 0x0f) - borrow;
  int difference = binary;
  // The NMOS chip adjusts each digit by itself; the 65C02 lets the low digit's adjustment borrow.
  if (low < 0) difference = cpu == Cpu::wdc65c02 ? binary - 6 : (binary & 0xf0) | ((low - 6) & 0x0f);
  if (binary < 0) difference -= 0x60;
  return finished(cpu, {.a = static_cast<std::uint8_t>(difference),
                        .n_source = static_cast<std::uint8_t>(binary),
                        .z_source = static_cast<std::uint8_t>(binary),
                        .carry = binary >= 0,
                        .overflow = ((a ^ operand) & (a ^ binary) & 0x80) != 0});
}

DecimalResult decimal_arr(std::uint8_t anded, bool carry) {
  const auto rotated = static_cast<std::uint8_t>(anded >> 1 | (carry ? 0x80 : 0));
  unsigned a = rotated;
  if ((anded & 0x0f) >= 0x05) a = (a & 0xf0) | ((a + 6) & 0x0f);
  const bool high_adjusted = anded >= 0x50;
  return {.a = static_cast<std::uint8_t>(high_adjusted ? a + 0x60 : a),
          .n_source = rotated,
          .z_source = rotated,
          .carry = high_adjusted,
          .overflow = ((rotated ^ anded) & 0x40) != 0};
}

}  // namespace listcheck::detail::mos6502
