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

[[noreturn]] void fail(const Entry& entry, const std::string& cause);

const std::string& text_of(const Entry& entry);
// An expression's text, from a string, a number or a boolean.
const std::string& scalar_of(const Entry& entry);
bool truth_of(const Entry& entry);
// A list's items; anything else is a list of one, and null of none.
std::span<const Entry> items_of(const Entry* entry);
// The entries of a table whose keys are the user's.
std::span<const Entry> members_of(const Entry* entry);

// The position of the entry's word, in any letter case and with '_' for '-'.
std::size_t choice_of(const Entry& entry, std::span<const std::string_view> words);

template <class Enum>
Enum choose(const Entry& entry, std::initializer_list<std::string_view> words, std::size_t first = 0) {
  return static_cast<Enum>(first + choice_of(entry, {words.begin(), words.size()}));
}

// A table whose keys are fixed, in any letter case.
class Table {
 public:
  // A null `entry` is an empty table. Refuses unknown and repeated keys.
  Table(const Entry* entry, const TableKeys& keys);

  explicit operator bool() const { return entry_ != nullptr; }
  std::uint32_t line() const { return entry_ != nullptr ? entry_->line : 1; }

  const Entry* find(std::string_view key) const;
  // `what` says what the key should hold.
  const Entry& require(std::string_view key, std::string_view what) const;
  // `why` follows the key's name.
  void forbid(std::initializer_list<std::string_view> keys, std::string_view why) const;

 private:
  const Entry* entry_;
  const TableKeys& keys_;
};

}  // namespace listcheck::detail
