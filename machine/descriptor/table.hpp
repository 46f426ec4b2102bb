// Typed access to a descriptor's tree. Whatever is wrong with an entry throws a Mistake on its line.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "machine/descriptor/document.hpp"
#include "machine/descriptor/keys.hpp"

namespace listcheck::detail {

// read_descriptor adds the file's name.
struct Mistake {
  std::uint32_t line = 1;
  std::string cause;
};

[[noreturn]] void fail(const TomlEntry& entry, const std::string& cause);
// "in 'key': cause", for a mistake within the entry's text.
[[noreturn]] void fail_within(const TomlEntry& entry, std::string_view cause);
// "more ranges than the limit of 64".
[[noreturn]] void fail_past_limit(const TomlEntry& entry, std::string_view nouns, std::size_t limit);
// For the `fault_in_` functions, which give nothing when all is well.
void fail_on_fault(const TomlEntry& entry, const std::string& fault);

const std::string& text_of(const TomlEntry& entry);
// An expression's text, from a string, a number or a boolean.
const std::string& scalar_of(const TomlEntry& entry);
bool truth_of(const TomlEntry& entry);
// A list's items; anything else is a list of one, and null of none.
std::span<const TomlEntry> items_of(const TomlEntry* entry);
// The entries of a table whose keys are the user's.
std::span<const TomlEntry> members_of(const TomlEntry* entry);

// The position of the entry's word, in any letter case and with '_' for '-'.
std::size_t choice_of(const TomlEntry& entry, std::span<const std::string_view> words);

template <class Enum>
Enum choose(const TomlEntry& entry, std::initializer_list<std::string_view> words, std::size_t first = 0) {
  return static_cast<Enum>(first + choice_of(entry, {words.begin(), words.size()}));
}

// A table whose keys are fixed, in any letter case.
class Table {
 public:
  // A null `entry` is an empty table. Refuses unknown and repeated keys.
  Table(const TomlEntry* entry, const TableKeys& keys);

  explicit operator bool() const { return entry_ != nullptr; }
  std::uint32_t line() const { return entry_ != nullptr ? entry_->line : 1; }

  const TomlEntry* find(std::string_view key) const;
  // `what` says what the key should hold.
  const TomlEntry& require(std::string_view key, std::string_view what) const;
  // `why` follows the key's name.
  void forbid(std::initializer_list<std::string_view> keys, std::string_view why) const;

 private:
  const TomlEntry* entry_;
  const TableKeys& keys_;
};

}  // namespace listcheck::detail
