#pragma once

#include "models/model.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Chooses what to ask of an allocator. Each case has a usual size, and now and then asks for what only just
// fits, or only just does not.
class SizePicker {
 public:
  SizePicker(Subject& subject, const Model& model, Random& random)
      : rules_(subject.spec().arena), arena_(subject.handles().arena), model_(model), random_(random) {}

  // Gives how many blocks of the case's usual size would fill the arena, and a few more.
  std::uint32_t begin(bool is_grand_tour);
  // As a step holds it. `resized` is kNoSlot for a new block.
  Word pick(Slot resized);

 private:
  Word usual();
  Word at_an_edge(Slot resized);
  Word extreme();
  Word gap_before(std::uint32_t place) const;
  Word near(Word size);
  Word up_to(Word most) { return 1 + random_.next() % std::max<Word>(most, 1); }

  const ArenaRules& rules_;
  const std::vector<Block>& arena_;
  const Model& model_;
  Random& random_;

  Word bytes_ = 0;
  Word scale_ = 1;
  std::array<Word, 4> few_{};
  bool has_few_ = false;
  std::uint32_t edges_ = 0;     // in 16
  std::uint32_t overhead_ = 0;  // the most that a header and padding are taken to add
};

}  // namespace listcheck::detail
