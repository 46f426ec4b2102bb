#pragma once

#include <functional>
#include <listcheck/detail/subject.hpp>
#include <memory>
#include <optional>
#include <string_view>

namespace listcheck::detail {

enum class Alteration : std::uint8_t { drop, branch, operand, reg, operation };

constexpr std::string_view name_of(Alteration alteration) {
  constexpr std::string_view kNames[] = {"drop", "branch", "operand", "register", "operation"};
  return kNames[static_cast<std::size_t>(alteration)];
}

// A program with one instruction replaced by another of the same length.
struct Mutant {
  Alteration alteration = Alteration::drop;
  std::uint16_t address = 0;
  std::vector<std::uint8_t> bytes;
  std::string label;   // "spr_add+12", or empty
  std::string source;  // "sprites.s:40", or empty
  std::string original, altered;
  std::optional<std::uint32_t> bank;
  std::uint32_t cell = 0;  // for the subject to find it again
};

struct MutantList {
  std::vector<Mutant> mutants;  // by address
  std::uint32_t instructions = 0;
  std::uint32_t rewritten = 0;  // more that ran, but that the program writes itself, and so were left alone
};

// A subject whose instructions can be altered.
class Mutable {
 public:
  // Of the instructions that run, in init or while `exercise` drives a copy of the subject.
  virtual MutantList list_mutants(const std::function<void(Subject&)>& exercise) const = 0;
  // Throws InputError where the altered init leaves what the descriptor refuses.
  virtual std::unique_ptr<Subject> make_mutant(const Mutant& mutant) const = 0;

 protected:
  ~Mutable() = default;
};

}  // namespace listcheck::detail
