// What the files say of a program, before anything is proposed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/starter/code.hpp"
#include "machine/starter/starter.hpp"
#include "machine/starter/vocabulary.hpp"
#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail {

struct Name {
  enum class Use : std::uint8_t { routine, branch, variable, number };

  std::string text;
  std::uint16_t value = 0;
  Meanings meanings = 0;
  std::vector<std::string> subjects;
  std::optional<std::uint32_t> bank;
  Use use = Use::variable;
  bool in_family = false;    // it has the subject that most names of the structure share, or none
  std::uint32_t extent = 0;  // a variable's size, or the distance to the next one; 0 when unknown

  bool has(Meanings any) const { return (meanings & any) != 0; }
};

struct Survey {
  std::optional<Cpu> cpu;
  Cpu likely_cpu = Cpu::z80;
  bool is_raw = false;
  bool is_cartridge = false;
  std::optional<std::uint16_t> likely_at;  // for a raw image without an address
  std::optional<std::uint32_t> bank;
  SymbolTable table;
  std::vector<Name> names;  // by value; without locals, and what the linker and the C runtime define
  CodeMap code;

  bool is_cc65() const;
  bool is_sdcc() const;

  // A label or a built-in as an expression must spell it here.
  std::string spell(const Name& name) const;
  std::string built_in(std::string_view word) const;
};

Survey survey_program(const StarterOptions& options);

}  // namespace listcheck::detail
