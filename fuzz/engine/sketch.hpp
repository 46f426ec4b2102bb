#pragma once

#include <span>

#include "models/model.hpp"
#include "models/step.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Follows a trace on the model alone, so that the mutator can write steps that will apply. It does not know
// which nodes the subject picks, nor what it requires, so now and then such a step is skipped after all.
class Sketch {
 public:
  explicit Sketch(const Description& subject);

  void start(std::span<const Step> steps);
  void follow(const Step& step);

  const Pool& pool() const { return model_.pool(); }
  std::uint16_t list_of(Slot slot) const { return static_cast<std::uint16_t>(model_.list_of(slot)); }
  std::uint32_t maker_of(Slot slot) const { return makers_[slot]; }
  // A live node, as often at or beside an end of its list as not. kNoSlot when there is none.
  Slot pick(Random& random) const;

 private:
  Slot apply(const Step& step, Action action);

  const Description& subject_;
  std::uint32_t buckets_;  // of our own, since the subject's hash function is not to be run here
  Model model_;
  std::vector<Slot> nodes_;            // by step
  std::vector<std::uint32_t> makers_;  // by slot
};

}  // namespace listcheck::detail
