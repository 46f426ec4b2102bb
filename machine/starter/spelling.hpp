// What was found, as a descriptor's expressions in the user's labels.
#pragma once

#include <string>

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// In parentheses, unless it is a name, a number or one load.
std::string operand(const std::string& expression);

class Speller {
 public:
  Speller(const Survey& survey, Cpu cpu) : survey_(survey), cpu_(cpu) {}

  // A constant of just that value whose name has one of `meanings` and none of `unless`, or else the number.
  std::string number(int value, Meanings meanings = 0, Meanings unless = 0) const;
  // A handle or a null, which may be an address.
  std::string handle(int value, Meanings meanings = 0) const;

  // From an expression that counts by `from`, one that counts by `to`.
  std::string renumbered(const std::string& expression, Numbering from, Numbering to) const;
  // `names` are those that a constant for the offset in a record may have.
  std::string cells(const Cells& cells, const std::string& index, Numbering from, Meanings names = 0) const;
  // The same where each `row` has cells of its own, `row_step` bytes on.
  std::string rows(const Cells& cells, const std::string& index, const std::string& row, int row_step) const;
  std::string variable(const Cells& one) const { return cells(one, "", {}); }

  // As `set` names it.
  std::string place(Place place) const;
  // One name for both bytes, such as hl or word[ptr]. Empty if there is none.
  std::string whole(const Port& port) const;
  // As an expression reads it.
  std::string port(const Port& port) const;

 private:
  std::string address(const Column& column, const std::string& index, Numbering from, Meanings names) const;
  std::string anchored(int value, int anchor, const std::string& term) const;

  const Survey& survey_;
  Cpu cpu_;
};

}  // namespace listcheck::detail::starter
