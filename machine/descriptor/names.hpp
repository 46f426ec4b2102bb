// What the names in a descriptor's expressions mean: built-ins, [constants] and labels.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "machine/descriptor/descriptor.hpp"
#include "machine/descriptor/table.hpp"

namespace listcheck::detail {

using SlotSet = EnumSet<std::uint32_t>;

// The built-ins of the place where an expression stands.
struct Place {
  SlotSet variables;  // these clash with a label of the same name
  SlotSet yielding;   // and these give way to one
  bool registers = false;
  std::span<const std::string> own;         // the operation's variables, which clash too
  std::vector<Expression>* olds = nullptr;  // where old(e) may stand, it collects each e
  SlotSet unknown_before;                   // what e may not use
  ModelKind model = ModelKind::lists;       // some variables go by another name in another
};

class Names {
 public:
  // `constants` is the table, or null. Both it and `symbols` must outlive this.
  Names(Cpu cpu, const SymbolTable& symbols, const TomlEntry* constants);

  // From now on, constant expressions may read its images, and any may name its banks. It must outlive this.
  void load(const Descriptor& descriptor);
  // Finds the mistakes in constants that nothing uses.
  void settle_constants();

  // `label` is as parse_expression has it.
  Expression compile(const TomlEntry& entry, std::string_view text, const Place& place,
                     std::optional<BankInWindow>* label = nullptr);
  Formula formula(const TomlEntry& entry, const Place& place);

  // The value of an expression that has no variables, and of one that also reads `slots`.
  Number number(const TomlEntry& entry, std::string_view text);
  Number evaluate(const TomlEntry& entry, const Expression& expression, const FixedSlots& slots) const;
  Number number_in(const TomlEntry& entry, Number least, Number most);
  std::uint16_t address(const TomlEntry& entry, std::string_view text);
  // With the bank of its label, if it names one banked label.
  BankedAddress banked_address(const TomlEntry& entry, std::string_view text);
  // Whether an item of `keeps` or `saves` is the word "banks".
  bool means_banks(const TomlEntry& item);

  // A constant or a label.
  std::optional<Number> find(const std::string& name);

 private:
  class PlaceScope;
  class Dependencies;

  struct Constant {
    enum class State : std::uint8_t { waiting, in_progress, settled };

    const TomlEntry* entry = nullptr;
    State state = State::waiting;
    Number value = 0;
  };

  void settle(Constant& wanted);
  bool defines(const std::string& name) const;
  const AddressSpace& space() const;
  void check_banks(const TomlEntry& entry, const Expression& expression) const;
  std::string explain_unknown(const std::string& name, const Place& place) const;

  Cpu cpu_;
  const SymbolTable& symbols_;
  const Hardware* hardware_ = nullptr;
  std::span<const TomlEntry> definitions_;
  std::unordered_map<std::string, Constant> constants_;
  std::unordered_map<std::string, Number> labels_;  // those already looked up
  std::vector<std::uint16_t> image_;                // as a Frame reads it
};

}  // namespace listcheck::detail
