// What the files say of a program, before anything is run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/starter/cartridge.hpp"
#include "machine/starter/code.hpp"
#include "machine/starter/starter.hpp"
#include "machine/starter/vocabulary.hpp"
#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail::starter {

// GBDK returns from a banked call to the bank that this variable names.
inline constexpr std::string_view kBankCopy = "__current_bank";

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

struct Span {
  std::uint16_t first = 0;
  std::uint32_t size = 0;
};

struct Survey {
  std::optional<Image> image;  // nothing if it is not known where it loads
  std::optional<Cpu> cpu;
  Cpu likely_cpu = Cpu::z80;
  bool is_raw = false;
  std::uint16_t rom_end = 0;
  std::string_view machine_name;
  std::shared_ptr<const Descriptor> machine;  // of a cartridge whose mapper is known
  std::optional<std::uint16_t> likely_at;     // for a raw image without an address
  std::optional<std::uint32_t> bank;
  SymbolTable table;
  std::vector<Name> names;  // by value; without locals, and what the linker and the C runtime define
  CodeMap code;

  bool is_cc65() const;
  bool is_sdcc() const;
  // The variables that C's start-up code clears.
  std::optional<Span> c_globals() const;
  // Whether SDCC's start-up code also copies values to some.
  bool has_initialised_globals() const;
  // The address of kBankCopy, on a machine.
  std::optional<std::uint16_t> bank_copy() const;

  // The label of exactly that address, and the one in whose extent it lies.
  const Name* label_at(std::uint16_t address) const;
  const Name* owner_of(std::uint16_t address) const;

  // A label or a built-in as an expression must spell it here.
  std::string spell(const Name& name) const;
  // "pool + 2", or "$C002" where no label is near.
  std::string spell_address(std::uint16_t address) const;
  std::string built_in(std::string_view word) const;
};

// `assumed` is the CPU where neither the options nor the files say.
Survey survey_program(const StarterOptions& options, std::optional<Cpu> assumed = {});

}  // namespace listcheck::detail::starter
