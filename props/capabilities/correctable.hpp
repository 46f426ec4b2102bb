#pragma once

#include <functional>
#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// Another way to describe the same code. What it leaves unset stays as it was described.
struct Correction {
  std::string words;  // to follow "if": "the result of alloc is x"
  std::function<Outcome(const Call&)> apply;
  std::function<Word(Field, std::uint32_t index)> read;
  std::optional<Word> null;
  std::optional<Links> links;
};

// A subject that knows the slips that a description of it may hold.
class Correctable {
 public:
  // Other registers for the operation's inputs and answers.
  virtual std::vector<Correction> corrections_of_operation(std::uint32_t operation) = 0;
  // Other addresses for a field, given a cell of it that is wrong now. Only reset may follow.
  virtual std::vector<Correction> corrections_of_field(Field field, std::uint32_t index) = 0;

 protected:
  ~Correctable() = default;
};

}  // namespace listcheck::detail
