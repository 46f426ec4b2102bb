// Where C compilers put arguments and results.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

enum class Abi : std::uint8_t { cc65, sdcccall0, sdcccall1 };

struct CType {
  std::uint8_t bytes = 0;  // 0 for void
  bool is_signed = false;
};

inline constexpr std::string_view kCTypeNames = "u8, u16, u32, i8, i16, i32, ptr and bool";

std::optional<CType> find_c_type(std::string_view name);

struct Argument {
  CType type;
  Expression value;
};

struct Convention {
  Cpu cpu = Cpu::mos6502;
  Abi abi = Abi::cc65;
  std::uint16_t sreg = 0;  // where cc65 keeps the high half of 32 bits

  // Adds to `inputs` what a caller would do.
  Stacked pass(std::span<const Argument> arguments, CType result, std::vector<Assignment>& inputs) const;
  Expression returned(CType result) const;
};

}  // namespace listcheck::detail
