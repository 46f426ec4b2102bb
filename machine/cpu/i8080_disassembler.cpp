// Disassemblers for the Z80, in Zilog's syntax, and the SM83, in that of RGBDS.
//
// An opcode first becomes a pattern, in which capitals stand for what follows it or depends on a prefix:
//   N a byte             W a word            A an address        B a word, high byte first
//   J a jump's address   R a relative jump   S a signed byte     P an address in the page $ff00
//   X hl, ix or iy       H, L its halves     M (hl) or (ix+d)
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "machine/cpu/instruction.hpp"
#include "machine/cpu/sm83.hpp"
#include "machine/cpu/z80_indexed.hpp"

namespace listcheck::detail {
namespace {

using Four = std::array<const char*, 4>;
using Eight = std::array<const char*, 8>;

constexpr Eight kOperands{"b", "c", "d", "e", "H", "L", "M", "a"};
constexpr Eight kPlainOperands{"b", "c", "d", "e", "h", "l", "M", "a"};
constexpr Four kPairs{"bc", "de", "X", "sp"};
constexpr Four kStackedPairs{"bc", "de", "X", "af"};
constexpr Eight kConditions{"nz", "z", "nc", "c", "po", "pe", "p", "m"};
constexpr Eight kArithmetic{"add a,", "adc a,", "sub ", "sbc a,", "and ", "xor ", "or ", "cp "};

// A smaller immediate word is more likely a count than the address of whatever label is there.
constexpr unsigned kLowestNamedWord = 0x100;

struct Pattern {
  std::string text;
  Flow flow = Flow::onward;
  bool conditional = false;
  std::optional<std::uint16_t> target;
};

struct Exception {
  std::uint8_t opcode;
  const char* text;
  Flow flow = Flow::onward;
};

constexpr Exception kSm83Exceptions[] = {
    {0x02, "ld [bc],a"},  {0x08, "ld [A],sp"},  {0x0A, "ld a,[bc]"},         {0x10, "stop", Flow::stop},
    {0x12, "ld [de],a"},  {0x1A, "ld a,[de]"},  {0x22, "ld [hl+],a"},        {0x2A, "ld a,[hl+]"},
    {0x32, "ld [hl-],a"}, {0x3A, "ld a,[hl-]"}, {0xD9, "reti", Flow::ret},   {0xE0, "ldh [P],a"},
    {0xE2, "ldh [c],a"},  {0xE8, "add sp,S"},   {0xE9, "jp hl", Flow::jump}, {0xEA, "ld [A],a"},
    {0xF0, "ldh a,[P]"},  {0xF2, "ldh a,[c]"},  {0xF8, "ld hl,spS"},         {0xFA, "ld a,[A]"}};

constexpr Exception kNextOpcodes[] = {{0x23, "swapnib"},
                                      {0x24, "mirror a"},
                                      {0x27, "test N"},
                                      {0x28, "bsla de,b"},
                                      {0x29, "bsra de,b"},
                                      {0x2A, "bsrl de,b"},
                                      {0x2B, "bsrf de,b"},
                                      {0x2C, "brlc de,b"},
                                      {0x30, "mul d,e"},
                                      {0x31, "add hl,a"},
                                      {0x32, "add de,a"},
                                      {0x33, "add bc,a"},
                                      {0x34, "add hl,W"},
                                      {0x35, "add de,W"},
                                      {0x36, "add bc,W"},
                                      {0x8A, "push B"},
                                      {0x90, "outinb"},
                                      {0x91, "nextreg N,N"},
                                      {0x92, "nextreg N,a"},
                                      {0x93, "pixeldn"},
                                      {0x94, "pixelad"},
                                      {0x95, "setae"},
                                      {0x98, "jp (c)", Flow::jump},
                                      {0xA4, "ldix"},
                                      {0xA5, "ldws"},
                                      {0xAC, "lddx"},
                                      {0xB4, "ldirx"},
                                      {0xB7, "ldpirx"},
                                      {0xBC, "lddrx"}};

std::optional<Pattern> find(std::span<const Exception> table, unsigned opcode) {
  for (const Exception& entry : table)
    if (entry.opcode == opcode) return Pattern{entry.text, entry.flow};
  return std::nullopt;
}

Pattern first_quarter(unsigned y, unsigned z) {
  const char* pair = kPairs[y / 2];
  switch (z) {
    case 0:
      if (y < 2) return {y == 0 ? "nop" : "ex af,af'"};
      if (y < 4) return {y == 2 ? "djnz R" : "jr R", Flow::jump, y == 2};
      return {fmt::format("jr {},R", kConditions[y - 4]), Flow::jump, true};
    case 1: return {y % 2 == 0 ? fmt::format("ld {},W", pair) : fmt::format("add X,{}", pair)};
    case 2:
      return {Eight{"ld (bc),a", "ld a,(bc)", "ld (de),a", "ld a,(de)", "ld (A),X", "ld X,(A)", "ld (A),a",
                    "ld a,(A)"}[y]};
    case 3: return {fmt::format("{} {}", y % 2 == 0 ? "inc" : "dec", pair)};
    case 4: return {fmt::format("inc {}", kOperands[y])};
    case 5: return {fmt::format("dec {}", kOperands[y])};
    case 6: return {fmt::format("ld {},N", kOperands[y])};
    default: return {Eight{"rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"}[y]};
  }
}

Pattern last_quarter(unsigned y, unsigned z) {
  switch (z) {
    case 0: return {fmt::format("ret {}", kConditions[y]), Flow::ret, true};
    case 1:
      if (y % 2 == 0) return {fmt::format("pop {}", kStackedPairs[y / 2])};
      return {Four{"ret", "exx", "jp (X)", "ld sp,X"}[y / 2], y == 1   ? Flow::ret
                                                              : y == 5 ? Flow::jump
                                                                       : Flow::onward};
    case 2: return {fmt::format("jp {},J", kConditions[y]), Flow::jump, true};
    case 3:
      if (y == 0) return {"jp J", Flow::jump};
      return {Eight{"", "", "out (N),a", "in a,(N)", "ex (sp),X", "ex de,hl", "di", "ei"}[y]};
    case 4: return {fmt::format("call {},J", kConditions[y]), Flow::call, true};
    case 5:
      if (y % 2 == 0) return {fmt::format("push {}", kStackedPairs[y / 2])};
      return {"call J", Flow::call};
    case 6: return {fmt::format("{}N", kArithmetic[y])};
    default: return {fmt::format("rst ${:02x}", y * 8), Flow::call, false, static_cast<std::uint16_t>(y * 8)};
  }
}

Pattern unprefixed(unsigned opcode) {
  const unsigned y = opcode >> 3 & 7, z = opcode & 7;
  if (opcode < 0x40) return first_quarter(y, z);
  if (opcode == 0x76) return {"halt", Flow::stop};
  if (opcode >= 0xC0) return last_quarter(y, z);
  if (opcode >= 0x80) return {fmt::format("{}{}", kArithmetic[y], kOperands[z])};
  const Eight& operands = y == i8080::kMemory || z == i8080::kMemory ? kPlainOperands : kOperands;
  return {fmt::format("ld {},{}", operands[y], operands[z])};
}

Pattern after_cb(Cpu cpu, unsigned opcode, const char* operand) {
  const unsigned y = opcode >> 3 & 7;
  if (opcode >= 0x40)
    return {fmt::format("{} {},{}", Four{"", "bit", "res", "set"}[opcode >> 6], y, operand)};
  const Eight shifts{"rlc", "rrc", "rl", "rr", "sla", "sra", cpu == Cpu::sm83 ? "swap" : "sll", "srl"};
  return {fmt::format("{} {}", shifts[y], operand)};
}

Pattern after_ed(Cpu cpu, unsigned opcode) {
  const unsigned y = opcode >> 3 & 7, z = opcode & 7;
  if ((opcode & 0xE4) == 0xA0) {
    constexpr std::array kBlocks{Four{"ldi", "cpi", "ini", "outi"}, Four{"ldd", "cpd", "ind", "outd"},
                                 Four{"ldir", "cpir", "inir", "otir"}, Four{"lddr", "cpdr", "indr", "otdr"}};
    return {kBlocks[y - 4][z]};
  }
  if (opcode >> 6 != 1) {
    const auto added = cpu == Cpu::z80n ? find(kNextOpcodes, opcode) : std::nullopt;
    return added.value_or(Pattern{fmt::format("db $ed,${:02x}", opcode), Flow::stop});
  }
  const char* pair = kPairs[y / 2];
  switch (z) {
    case 0: return {fmt::format("in {},(c)", y == i8080::kMemory ? "f" : kPlainOperands[y])};
    case 1: return {fmt::format("out (c),{}", y == i8080::kMemory ? "0" : kPlainOperands[y])};
    case 2: return {fmt::format("{} hl,{}", y % 2 == 0 ? "sbc" : "adc", pair)};
    case 3: return {y % 2 == 0 ? fmt::format("ld (A),{}", pair) : fmt::format("ld {},(A)", pair)};
    case 4: return {"neg"};
    case 5: return {y == 1 ? "reti" : "retn", Flow::ret};
    case 6: return {Four{"im 0", "im 0", "im 1", "im 2"}[y % 4]};
    default: return {Eight{"ld i,a", "ld r,a", "ld a,i", "ld a,r", "rrd", "rld", "nop", "nop"}[y]};
  }
}

// Fills in a pattern from the bytes that follow the opcode.
class Expansion {
 public:
  Expansion(Cpu cpu, InstructionBytes bytes, std::uint16_t address, const AddressNamer& name)
      : cpu_(cpu), bytes_(bytes), address_(address), name_(name) {}

  Instruction of(const Pattern& pattern, std::uint8_t opcode_length, std::string_view index = "hl") {
    result_ = {opcode_length, "", pattern.flow, pattern.conditional, pattern.target};
    for (const char letter : pattern.text) result_.text += expand(letter, index);
    return result_;
  }

 private:
  std::uint8_t take_byte() { return bytes_[result_.length++]; }

  std::uint16_t take_word() {
    const std::uint8_t low = take_byte();
    return i8080::word(take_byte(), low);
  }

  std::string take_offset(const char* plus) {
    const int offset = static_cast<std::int8_t>(take_byte());
    return fmt::format("{}${:02x}", offset < 0 ? "-" : plus, std::abs(offset));
  }

  std::string address_text(std::uint16_t address) const {
    const std::string label = name_ ? name_(address) : "";
    return label.empty() ? fmt::format("${:04x}", address) : label;
  }

  std::string word_text(std::uint16_t value) const {
    return value < kLowestNamedWord ? fmt::format("${:04x}", value) : address_text(value);
  }

  std::string target_text(std::uint16_t target) {
    result_.target = target;
    return address_text(target);
  }

  std::string expand(char letter, std::string_view index) {
    const bool indexed = index != "hl";
    switch (letter) {
      case 'N': return fmt::format("${:02x}", take_byte());
      case 'W': return word_text(take_word());
      case 'B': return word_text(std::rotl(take_word(), 8));
      case 'A': return address_text(take_word());
      case 'P': return address_text(i8080::word(sm83::kHighPage, take_byte()));
      case 'J': return target_text(take_word());
      case 'R': {
        const std::uint8_t offset = take_byte();
        return target_text(i8080::displaced(address_ + result_.length, offset));
      }
      case 'S': return take_offset(result_.text.ends_with(',') ? "" : "+");
      case 'X': return std::string(index);
      case 'H': return indexed ? fmt::format("{}h", index) : "h";
      case 'L': return indexed ? fmt::format("{}l", index) : "l";
      case 'M':
        if (indexed) return fmt::format("({}{})", index, take_offset("+"));
        return cpu_ == Cpu::sm83 ? "[hl]" : "(hl)";
      default: return {letter};
    }
  }

  Cpu cpu_;
  InstructionBytes bytes_;
  std::uint16_t address_;
  const AddressNamer& name_;
  Instruction result_;
};

}  // namespace

Instruction disassemble_z80(Cpu cpu, InstructionBytes bytes, std::uint16_t address,
                            const AddressNamer& name) {
  Expansion expansion(cpu, bytes, address, name);
  if (bytes[0] == 0xCB) return expansion.of(after_cb(cpu, bytes[1], kPlainOperands[bytes[1] % 8]), 2);
  if (bytes[0] == 0xED) return expansion.of(after_ed(cpu, bytes[1]), 2);
  if (bytes[0] != 0xDD && bytes[0] != 0xFD) return expansion.of(unprefixed(bytes[0]), 1);

  if (z80::is_prefix_that_overrides(bytes[1])) return expansion.of({fmt::format("db ${:02x}", bytes[0])}, 1);
  const std::string_view index = bytes[0] == 0xDD ? "ix" : "iy";
  if (bytes[1] != 0xCB) return expansion.of(unprefixed(bytes[1]), 2, index);

  // Here the opcode comes after the offset, and may name a register that gets a copy of the result.
  const std::uint8_t opcode = bytes[3];
  Instruction result = expansion.of(after_cb(cpu, opcode, "M"), 2, index);
  if (opcode % 8 != i8080::kMemory && !z80::is_bit_test(opcode))
    result.text += fmt::format(",{}", kPlainOperands[opcode % 8]);
  ++result.length;
  return result;
}

Instruction disassemble_sm83(InstructionBytes bytes, std::uint16_t address, const AddressNamer& name) {
  Expansion expansion(Cpu::sm83, bytes, address, name);
  if (bytes[0] == 0xCB) return expansion.of(after_cb(Cpu::sm83, bytes[1], kPlainOperands[bytes[1] % 8]), 2);
  if (sm83::locks_up(bytes[0])) return expansion.of({fmt::format("db ${:02x}", bytes[0]), Flow::stop}, 1);
  return expansion.of(find(kSm83Exceptions, bytes[0]).value_or(unprefixed(bytes[0])), 1);
}

}  // namespace listcheck::detail
