// Where C compilers put arguments and results.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

enum class Abi : std::uint8_t {
  cc65,
  cc65_cdecl,
  sdcccall0,
  sdcccall1,
  z88dk_callee,
  z88dk_fastcall,
  smallc,
  smallc_callee,
  banked
};

inline constexpr std::array<std::string_view, 9> kAbiNames{"cc65",      "cc65-cdecl",    "sdcccall0",
                                                           "sdcccall1", "z88dk-callee",  "z88dk-fastcall",
                                                           "smallc",    "smallc-callee", "gbdk-banked"};

constexpr bool is_of_cc65(Abi abi) { return abi == Abi::cc65 || abi == Abi::cc65_cdecl; }

constexpr bool is_for(Cpu cpu, Abi abi) {
  if (is_6502(cpu) || is_of_cc65(abi)) return is_6502(cpu) && is_of_cc65(abi);
  return abi != (cpu == Cpu::sm83 ? Abi::z88dk_fastcall : Abi::banked);
}

// Of one function, in a program that follows `abi`: a __banked one has a convention of its own.
Abi abi_of_function(Abi abi, const SymbolTable& symbols, std::string_view function);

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
