#pragma once

#include <span>

#include "models/transition.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Follows a trace on the model alone, so that the mutator can write steps that will apply. It does not know
// which nodes the subject picks, what it requires or what init leaves, so now and then such a step is skipped
// after all.
class Sketch {
 public:
  explicit Sketch(const SubjectSpec& subject);

  void start(std::span<const Step> steps);
  void follow(const Step& step);

  const Pool& pool() const { return model_.pool(); }
  std::uint16_t list_of(Slot slot) const { return static_cast<std::uint16_t>(model_.list_of(slot)); }
  NodeName name_of(Slot slot) const { return model_.name_of(slot); }
  // A live node, as often at or beside an end of its list as not. kNoSlot when there is none.
  Slot pick(Random& random) const;

 private:
  const SubjectSpec& subject_;
  std::uint32_t buckets_;  // of our own, since the subject's hash function is not to be run here
  SubjectSpec rebucketed_;
  Model model_;
  NodeNames names_;
  Transition transition_;
  std::uint32_t length_ = 0;
};

}  // namespace listcheck::detail
