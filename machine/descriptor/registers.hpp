// The slots that a descriptor's expressions read, and the names of each CPU's registers among them.
#pragma once

#include <array>
#include <cstdint>
#include <listcheck/detail/parameter.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "machine/cpu/cpu.hpp"
#include "machine/expression/expression.hpp"

namespace listcheck::detail {

namespace slot {

// The first six are the operations' variables, in the order of Variable.
inline constexpr std::uint32_t kList = 0, kFrom = 1, kNode = 2, kAt = 3, kKey = 4, kValue = 5, kIndex = 6,
                               kLive = 7, kLength = 8, kReturned = 9;
inline constexpr std::array<std::string_view, 10> kNames{"list",  "from",  "node", "at",     "key",
                                                         "value", "index", "live", "length", "returned"};

// Where there are no nodes, a position, a size and an old size take the places of `at`, `value` and `key`.
constexpr std::string_view name_of(std::uint32_t variable, ModelKind model) {
  if (model == ModelKind::sequence && variable == kAt) return "position";
  if (model == ModelKind::allocator && variable == kValue) return "size";
  if (model == ModelKind::allocator && variable == kKey) return "old_size";
  return kNames[variable];
}

// kSp is the address that the stack pointer names, so on the 6502 it is $100 + S.
inline constexpr std::uint32_t kPc = 10, kSp = 11, kFirstRegister = 12;
// The Z80 and the SM83.
inline constexpr std::uint32_t kAf = 12, kBc = 13, kDe = 14, kHl = 15, kIx = 16, kIy = 17, kAf2 = 18,
                               kBc2 = 19, kDe2 = 20, kHl2 = 21, kIr = 22;
// The 6502.
inline constexpr std::uint32_t kP = 12, kA = 13, kX = 14, kY = 15;

// An operation's own variables follow, and then the values of old(...).
inline constexpr std::uint32_t kFixed = 23, kFirstOwn = kFixed, kFirstOld = kFirstOwn + kOwnVariables;

}  // namespace slot

// The bits of slot::kIr. No caller disturbs I or the top of R, so once loaded they last between calls.
namespace ir {

inline constexpr std::uint32_t kI = 0xFF00, kTopOfR = 0x80;
inline constexpr std::uint8_t kMaskedBit = 16;  // IFF2 is clear
inline constexpr std::uint32_t kLoadedI = 1 << 17, kLoadedR = 1 << 18;

constexpr std::uint32_t lasting_bits(Number slot) {
  return ((slot & kLoadedI) != 0 ? kLoadedI | kI : 0) | ((slot & kLoadedR) != 0 ? kLoadedR | kTopOfR : 0);
}

}  // namespace ir

using FixedSlots = std::array<Number, slot::kFixed>;

// Some bits of a slot: a register, half of a pair, or a flag.
struct Register {
  std::string_view name;
  std::uint8_t slot = 0;
  std::uint8_t shift = 0;
  std::uint16_t mask = 0xFF;
  bool yields = false;  // to a label of the same name, where others clash with it

  bool is_flag() const { return mask == 1; }
  Number bits() const { return Number{mask} << shift; }
  Number of(const Number* slots) const { return slots[slot] >> shift & mask; }
  Leaf leaf() const { return {.scale = 1, .mask = mask, .slot = slot, .shift = shift}; }
};

std::span<const Register> registers_of(Cpu cpu);

// In any letter case.
std::optional<Register> find_register(Cpu cpu, std::string_view name);

// Advice for another CPU's register or for a flag's short name; nothing for any other word.
std::string mistaken_register(Cpu cpu, std::string_view name);

// "a, x, y, carry, zero, negative".
std::string main_registers(Cpu cpu);

}  // namespace listcheck::detail
