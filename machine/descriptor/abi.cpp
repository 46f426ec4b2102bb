#include "machine/descriptor/abi.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// The registers that hold a value, from its low end. None: it goes on the stack.
using Holders = std::vector<std::string_view>;

Holders sdcc_argument(Cpu cpu, std::span<const Argument> arguments, std::size_t position) {
  const bool game_boy = cpu == Cpu::sm83;
  const unsigned bytes = arguments[position].type.bytes;
  if (position == 0) {
    if (bytes == 1) return {"a"};
    if (bytes == 2) return {game_boy ? "de" : "hl"};
    return game_boy ? Holders{"bc", "de"} : Holders{"de", "hl"};
  }
  const unsigned first_bytes = arguments[0].type.bytes;
  if (position > 1 || first_bytes == 4 || bytes == 4) return {};
  if (first_bytes == 1) return {bytes == 2 ? "de" : game_boy ? "e" : "l"};
  if (game_boy) return {bytes == 1 ? "a" : "bc"};
  return bytes == 2 ? Holders{"de"} : Holders{};
}

Holders cc65_value(unsigned bytes) { return bytes == 1 ? Holders{"a"} : Holders{"a", "x"}; }

Holders result_holders(Cpu cpu, Abi abi, unsigned bytes) {
  if (is_of_cc65(abi)) return cc65_value(bytes);
  const bool game_boy = cpu == Cpu::sm83, is_version_1 = abi == Abi::sdcccall1 || abi == Abi::banked;
  if (bytes == 1) return {is_version_1 ? "a" : game_boy ? "e" : "l"};
  Holders pairs = is_version_1 ? (game_boy ? Holders{"bc", "de"} : Holders{"de", "hl"})
                               : (game_boy ? Holders{"de", "hl"} : Holders{"hl", "de"});
  pairs.resize(bytes / 2);
  return pairs;
}

Holders argument_holders(Cpu cpu, Abi abi, std::span<const Argument> arguments, std::size_t position) {
  if (abi == Abi::sdcccall1) return sdcc_argument(cpu, arguments, position);
  const bool is_as_result =
      abi == Abi::z88dk_fastcall || (abi == Abi::cc65 && position + 1 == arguments.size());
  return is_as_result ? result_holders(cpu, abi, arguments[position].type.bytes) : Holders{};
}

bool callee_pops(Cpu cpu, Abi abi, CType result) {
  // On the Z80, SDCC leaves the popping to the caller when the result has more than 16 bits.
  if (abi == Abi::sdcccall1) return cpu == Cpu::sm83 || result.bytes <= 2;
  return is_of_cc65(abi) || abi == Abi::z88dk_callee || abi == Abi::smallc_callee;
}

unsigned bits_of(const Register& holder) { return holder.mask == 0xFF ? 8 : 16; }

}  // namespace

// SDCC's linker lists a __banked function's bank under its name with a `b` before it.
Abi abi_of_function(Abi abi, const SymbolTable& symbols, std::string_view function) {
  const bool is_banked = function.starts_with('_') && symbols.defines("b" + std::string(function));
  return is_banked && abi == Abi::sdcccall1 ? Abi::banked : abi;
}

std::optional<CType> find_c_type(std::string_view name) {
  const std::string word = lower_case(name);
  if (word == "void") return CType{};
  if (word == "ptr") return CType{2};
  if (word == "bool") return CType{1};
  const std::uint64_t bits = word.size() > 1 ? parse_number(word.substr(1)).value_or(0) : 0;
  if ((bits != 8U && bits != 16U && bits != 32U) || word.find_first_of("uis") != 0) return std::nullopt;
  return CType{static_cast<std::uint8_t>(bits / 8), word[0] != 'u'};
}

Stacked Convention::pass(std::span<const Argument> arguments, CType result,
                         std::vector<Assignment>& inputs) const {
  const bool is_smallc = abi == Abi::smallc || abi == Abi::smallc_callee;
  Stacked stacked{.on_c_stack = is_of_cc65(abi), .callee_pops = callee_pops(cpu, abi, result)};
  // The routine that switches banks keeps its caller's return address and bank above its own.
  if (abi == Abi::banked) stacked.bytes = cpu == Cpu::sm83 ? 4 : 3;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    // What pushes from the left has its last argument lowest.
    const std::size_t position = is_of_cc65(abi) || is_smallc ? arguments.size() - 1 - i : i;
    const Argument& argument = arguments[position];
    const Holders holders = argument_holders(cpu, abi, arguments, position);
    std::uint8_t shift = 0;
    for (const std::string_view name : holders) {
      inputs.push_back({.shift = shift, .reg = *find_register(cpu, name), .value = argument.value});
      shift += bits_of(inputs.back().reg);
    }
    if (holders.empty()) {
      const auto bytes = std::max<std::uint8_t>(argument.type.bytes, is_smallc ? 2 : 1);
      inputs.push_back({.target = Assignment::Target::stack,
                        .bytes = bytes,
                        .offset = stacked.bytes,
                        .value = argument.value});
      stacked.bytes += bytes;
    } else if (abi == Abi::cc65 && argument.type.bytes == 4) {
      inputs.push_back({.target = Assignment::Target::memory,
                        .shift = shift,
                        .bytes = 2,
                        .value = argument.value,
                        .address = Expression(Leaf::constant(sreg))});
    }
  }
  return stacked;
}

Expression Convention::returned(CType result) const {
  std::vector<Term> code;
  const auto then = [&code](Operator operation, Leaf operand) {
    code.push_back({Operator::leaf, operand});
    code.push_back({operation});
  };
  unsigned shift = 0;
  for (const std::string_view name : result_holders(cpu, abi, result.bytes)) {
    const Register holder = *find_register(cpu, name);
    Leaf part = holder.leaf();
    part.scale <<= shift;
    code.push_back({Operator::leaf, part});
    if (shift != 0) code.push_back({Operator::bit_or});
    shift += bits_of(holder);
  }
  if (is_of_cc65(abi) && result.bytes == 4) {
    then(Operator::word, Leaf::constant(sreg));
    then(Operator::shift_left, Leaf::constant(shift));
    code.push_back({Operator::bit_or});
  }
  if (result.is_signed) {
    const Leaf sign = Leaf::constant(Number{1} << (8 * result.bytes - 1));
    then(Operator::bit_xor, sign);
    then(Operator::subtract, sign);
  }
  return Expression(std::move(code));
}

}  // namespace listcheck::detail
