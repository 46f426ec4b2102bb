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
  if (abi == Abi::cc65) return cc65_value(bytes);
  const bool game_boy = cpu == Cpu::sm83;
  if (bytes == 1) return {abi == Abi::sdcccall1 ? "a" : game_boy ? "e" : "l"};
  Holders pairs = abi == Abi::sdcccall1 ? (game_boy ? Holders{"bc", "de"} : Holders{"de", "hl"})
                                        : (game_boy ? Holders{"de", "hl"} : Holders{"hl", "de"});
  pairs.resize(bytes / 2);
  return pairs;
}

unsigned bits_of(const Register& holder) { return holder.mask == 0xFF ? 8 : 16; }

}  // namespace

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
  // On the Z80, SDCC leaves the popping to the caller when the result has more than 16 bits.
  Stacked stacked{
      .on_c_stack = abi == Abi::cc65,
      .callee_pops = abi == Abi::cc65 || (abi == Abi::sdcccall1 && (cpu == Cpu::sm83 || result.bytes <= 2))};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    // cc65 pushes from the left, so its last argument lies lowest; SDCC's first does.
    const std::size_t position = abi == Abi::cc65 ? arguments.size() - 1 - i : i;
    const Argument& argument = arguments[position];
    const Holders holders = abi == Abi::sdcccall1        ? sdcc_argument(cpu, arguments, position)
                            : abi == Abi::cc65 && i == 0 ? cc65_value(argument.type.bytes)
                                                         : Holders{};
    std::uint8_t shift = 0;
    for (const std::string_view name : holders) {
      inputs.push_back({.shift = shift, .reg = *find_register(cpu, name), .value = argument.value});
      shift += bits_of(inputs.back().reg);
    }
    if (holders.empty()) {
      inputs.push_back({.target = Assignment::Target::stack,
                        .bytes = argument.type.bytes,
                        .offset = stacked.bytes,
                        .value = argument.value});
      stacked.bytes += argument.type.bytes;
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
  if (abi == Abi::cc65 && result.bytes == 4) {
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
