#pragma once

#include "search/generate/arguments.hpp"
#include "search/operation_groups.hpp"

namespace listcheck::detail {

// The same step, with its node named by its slot.
Step loosened(Step step, const Checker& checker);

// Draws the small changes that a climb tries: a few steps that alter the state, and then the call to time, or
// probe. Both lean toward each other's list, bucket and value, since that is what makes a walk long.
class Editor {
 public:
  Editor(const Checker& checker, Random& random);

  // Plans a trial, and gives how many steps come before its probe.
  std::uint32_t begin(const Step& probe);
  // Each looks at the checker's model as it is now. Names are loose.
  Step next_edit();
  Step next_probe();
  // The trial gained, so more will be in its manner.
  void encourage() { good_styles_[random_.below(good_styles_.size())] = style_; }

 private:
  enum class Script : std::uint8_t { grow, shrink, swap, mixed };

  Step draw(std::uint16_t operation);
  std::uint16_t one_of(const OperationGroups::Group& operations);
  Word key_beside(Word key);
  Word value_beside(Word value);

  const Checker& checker_;
  const SubjectSpec& subject_;
  Random& random_;
  ArgumentPicker picker_;
  OperationGroups groups_;

  Step probe_;
  Step last_edit_;
  std::uint16_t probe_list_ = 0;
  Script script_ = Script::mixed;
  std::uint32_t style_ = 0;  // random bits that hold for a whole trial
  std::array<std::uint32_t, 4> good_styles_{};
  std::uint32_t drawn_ = 0;
};

}  // namespace listcheck::detail
