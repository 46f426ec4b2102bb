#include "machine/starter/spelling.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

std::string plus(int offset) {
  return offset == 0 ? "" : fmt::format(" {} {}", offset < 0 ? '-' : '+', std::abs(offset));
}

std::string times(const std::string& expression, int factor) {
  return std::abs(factor) == 1 ? operand(expression)
                               : fmt::format("{} * {}", operand(expression), std::abs(factor));
}

// " + node * 2", or nothing for a factor of 0.
std::string term(const std::string& expression, int factor) {
  return factor == 0 ? "" : (factor < 0 ? " - " : " + ") + times(expression, factor);
}

// `address` spells a column's.
std::string load(const Cells& cells, auto address) {
  if (!cells.high || cells.is_word())
    return fmt::format("{}[{}]", cells.high ? "word" : "byte", address(cells.low));
  return fmt::format("byte[{}] | byte[{}] << 8", address(cells.low), address(*cells.high));
}

}  // namespace

std::string operand(const std::string& expression) {
  int depth = 0;
  for (const char c : expression) {
    depth += c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
    if (c == ' ' && depth == 0) return "(" + expression + ")";
  }
  return expression;
}

std::string Speller::number(int value, Meanings meanings, Meanings unless) const {
  const Name* best = nullptr;
  for (const Name& name : survey_.names) {
    const bool fits =
        name.use == Name::Use::number && name.value == value && name.has(meanings) && !name.has(unless);
    if (fits && (best == nullptr || (name.in_family && !best->in_family))) best = &name;
  }
  // A constant of -1 is not the byte or word that memory holds.
  if (best != nullptr && survey_.table.find(best->text).value == value) return survey_.spell(*best);
  return value == 0xFF || value > 0x400 ? fmt::format("${:X}", value) : std::to_string(value);
}

std::string Speller::handle(int value, Meanings meanings) const {
  return value > 0xFF && value != 0xFFFF ? survey_.spell_address(static_cast<Address>(value))
                                         : number(value, meanings);
}

// `value`, by the label that holds `anchor`, with `term` between the label and the offset.
std::string Speller::anchored(int value, int anchor, const std::string& term) const {
  constexpr int kFurthest = 0x100;
  const Name* name = survey_.owner_of(static_cast<Address>(anchor));
  if (name == nullptr || std::abs(value - name->value) > kFurthest)
    return (value < 0 ? std::to_string(value) : fmt::format("${:04X}", value)) + term;
  return survey_.spell(*name) + term + plus(value - name->value);
}

std::string Speller::renumbered(const std::string& expression, Numbering from, Numbering to) const {
  if (from == to) return expression;
  const bool divides = to.stride % from.stride == 0 && from.first <= 0xFF;
  const int factor = divides ? to.stride / from.stride : to.stride;
  const int constant = to.first - (divides ? from.first * factor : 0);
  std::string index = expression;
  if (!divides && from.first != 0) index = operand(index) + " - " + operand(handle(from.first));
  if (!divides && from.stride != 1) index = fmt::format("{} / {}", operand(index), from.stride);
  if (constant > 0xFF) return anchored(constant, to.first, term(index, factor));
  if (factor <= 0) return number(constant) + term(index, factor);
  return (factor == 1 && constant == 0 ? index : times(index, factor)) + plus(constant);
}

std::string Speller::address(const Column& column, const std::string& index, Numbering from,
                             Meanings names) const {
  constexpr int kLargestOffset = 0xFF;
  if (column.step == 0) return anchored(column.base, column.base, "");
  if (column.step % from.stride != 0) return renumbered(index, from, {column.base, column.step});
  const int factor = column.step / from.stride, constant = column.base - from.first * factor;
  // The handle is the record's address, or its page.
  if (from.first * factor > kLargestOffset && std::abs(constant) <= kLargestOffset && factor > 0) {
    const std::string offset = constant < 0 ? "" : number(constant, names, kCapacity | kSize | kHigh);
    return times(index, factor) + (offset.empty() || offset == "0" ? plus(constant) : " + " + offset);
  }
  if (from.first > kLargestOffset) return renumbered(index, from, {column.base, column.step});
  return anchored(constant, column.base, term(index, factor));
}

std::string Speller::cells(const Cells& cells, const std::string& index, Numbering from,
                           Meanings names) const {
  return load(cells, [&](const Column& column) {
    return address(column, index, from, column == cells.low ? names : 0);
  });
}

std::string Speller::rows(const Cells& cells, const std::string& index, const std::string& row,
                          int row_step) const {
  return load(cells, [&](const Column& column) {
    return anchored(column.base, column.base,
                    term(row, row_step) + term(index, index == "0" ? 0 : column.step));
  });
}

std::string Speller::place(Place place) const {
  if (place.kind == Place::Kind::reg) return std::string(register_names(cpu_)[place.at]);
  return variable({{place.at, 0}});
}

std::string Speller::whole(const Port& port) const {
  if (!port.high) return place(port.low);
  if (port.low.kind == Place::Kind::memory)
    return port.high->at == port.low.at + 1 ? variable({{port.low.at, 0}, Column{port.high->at, 0}}) : "";
  const std::string high = place(*port.high);
  return is_6502(cpu_) ? "" : high.size() == 1 ? high + place(port.low) : high.substr(0, 2);
}

std::string Speller::port(const Port& port) const {
  const auto read = [&](const std::string& name) {
    return name.ends_with(']') ? name : survey_.built_in(name);
  };
  const std::string name = whole(port);
  return name.empty() ? fmt::format("{} | {} << 8", read(place(port.low)), read(place(*port.high)))
                      : read(name);
}

}  // namespace listcheck::detail::starter
