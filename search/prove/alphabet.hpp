#pragma once

#include <functional>

#include "props/checker.hpp"

namespace listcheck::detail {

// The numbers that a proof gives to operations.
struct Alphabet {
  std::vector<Word> values;
  std::vector<Word> keys;
};

// With the defaults for what was left empty. A native subject must have been reset.
Alphabet with_defaults(Alphabet alphabet, Subject& subject);

// "values are 0 and $FF", and the like for whatever else the subject takes.
std::vector<std::string> describe(const Alphabet& alphabet, const Description& subject);

// Lists every step that a trace could take next, within an alphabet, the plainest first.
class NextSteps {
 public:
  // Says whether to go on.
  using Visit = std::function<bool(const Step&)>;

  NextSteps(const Description& subject, Alphabet alphabet);

  // Says whether it came to the end.
  bool for_each(const Standing& standing, const Visit& visit);

 private:
  bool vary_node(Step step, const Operation& operation);
  bool vary_claim(Step step, const Operation& operation, std::uint16_t own_list);
  bool vary_lists(Step step, Action action);
  bool vary_numbers(Step step, Action action);
  bool vary_slot(Step step, Action action);
  bool vary_noise(Step step) const;
  void gather_sought_values();

  const Description& subject_;
  Alphabet alphabet_;
  std::vector<Word> sought_;  // the alphabet's values, and those that the subject gave its nodes
  const Standing* standing_ = nullptr;
  const Visit* visit_ = nullptr;
};

}  // namespace listcheck::detail
