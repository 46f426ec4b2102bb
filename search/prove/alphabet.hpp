#pragma once

#include <functional>

#include "props/checker.hpp"

namespace listcheck::detail {

// The numbers that a proof gives to operations.
struct Alphabet {
  std::vector<Word> values;
  std::vector<Word> keys;
  std::vector<Word> sizes;
};

// With the defaults for what was left empty. A native subject must have been reset.
Alphabet with_defaults(Alphabet alphabet, Subject& subject);

// "values are 0 and $FF", and the like for whatever else the subject takes.
std::vector<std::string> describe(const Alphabet& alphabet, const SubjectSpec& subject);

// Lists every step that a trace could take next, within an alphabet, the plainest first.
class NextSteps {
 public:
  // Says whether to go on.
  using Visit = std::function<bool(const Step&)>;

  NextSteps(const SubjectSpec& subject, Alphabet alphabet);

  // Says whether it came to the end.
  bool for_each(const Model& model, const Visit& visit);

 private:
  bool for_each_node(const Parameter& parameter, const Operation& operation, auto take) const;
  bool for_each_list(const Parameter& parameter, const Step& step, auto take) const;
  bool for_each_setting(const Parameter& parameter, const Step& step, auto take) const;
  bool vary(Step& step, std::size_t place);
  bool vary_noise(Step step) const;
  void gather_sought_values();

  const SubjectSpec& subject_;
  Alphabet alphabet_;
  std::vector<Word> sought_;                        // the alphabet's values, and any others that nodes hold
  std::vector<std::vector<Parameter>> parameters_;  // of each operation, its nodes first
  const Model* model_ = nullptr;
  const Visit* visit_ = nullptr;
};

}  // namespace listcheck::detail
