#include "search/generate/sizes.hpp"

#include "models/arena.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kMostOverhead = 64;

}  // namespace

std::uint32_t SizePicker::begin(bool is_grand_tour) {
  bytes_ = bytes_in(arena_);
  const Word most = std::clamp<Word>(bytes_ / 2, 1, std::max<Word>(rules_.most_size, 1));
  const std::uint32_t capacity = model_.pool().capacity();
  // Large enough for the blocks that the search may keep to fill the arena, or else of any magnitude.
  scale_ = is_grand_tour ? std::min(most, 16 + 4 * bytes_ / capacity)
                         : std::min(most, up_to(Word{2} << random_.below(std::bit_width(most))));
  for (Word& size : few_) size = up_to(scale_);
  if (random_.one_in(2)) few_.fill(few_[0]);
  has_few_ = !is_grand_tour && random_.one_in(3);
  edges_ = is_grand_tour ? 2 : (1U << random_.below(5)) - (random_.one_in(2) ? 1 : 0);
  overhead_ = static_cast<std::uint32_t>(
      std::min(kMostOverhead, rules_.slack.value_or(Word{4} << random_.below(4)) + rules_.align));
  const Word mean = has_few_ ? (few_[0] + few_[1] + few_[2] + few_[3]) / 4 : (scale_ + 1) / 2;
  return static_cast<std::uint32_t>(
      std::min<Word>(capacity, 4 + bytes_ / std::max({mean + 1, rules_.least_size, rules_.align})));
}

Word SizePicker::pick(Slot resized) {
  const bool is_empty = model_.pool().live() == 0;
  if (is_empty && random_.one_in(4)) return size_offset(largest_promised(arena_, rules_), rules_);
  const bool is_at_an_edge = random_.below(resized == kNoSlot ? 24 : 12) < edges_;
  return size_offset(is_at_an_edge ? at_an_edge(resized) : usual(), rules_);
}

Word SizePicker::usual() {
  if (random_.one_in(32)) return rules_.least_size;
  return has_few_ ? few_[random_.below(few_.size())] : up_to(scale_);
}

// Between the block at this place and the one below, or the end of a part.
Word SizePicker::gap_before(std::uint32_t place) const {
  const Sequence& blocks = model_.list(0);
  const Word start = place == 0 ? arena_.front().address : model_.block(blocks[place - 1]).end();
  const Word end = place == blocks.size() ? arena_.back().end() : model_.block(blocks[place]).address;
  return end - std::min(start, end);
}

// Mostly below, where the allocator's own bytes make the fit exact.
Word SizePicker::near(Word size) {
  if (random_.one_in(4)) return size + random_.below(5);
  return size - std::min<Word>(size, random_.below(random_.one_in(2) ? overhead_ + 2 : 2 * overhead_ + 2));
}

Word SizePicker::at_an_edge(Slot resized) {
  const Pool& pool = model_.pool();
  if (resized != kNoSlot && !random_.one_in(4)) {
    const std::uint32_t place = model_.place_of(resized);
    const Word size = model_.block(resized).size, above = gap_before(place + 1);
    const Word sizes[] = {size,
                          size,
                          size / 2,
                          2 * size,
                          size + above,
                          size + above,
                          size + above + gap_before(place),
                          size + gap_before(place)};
    return near(sizes[random_.below(std::size(sizes))]);
  }
  switch (random_.below(8)) {
    case 0: return extreme();
    case 1: return near(longest_gap(model_, arena_).size);
    case 2:
      return longest_gap(model_, arena_).size -
             std::min(longest_gap(model_, arena_).size, rules_.slack.value_or(0));
    // The block that was freed last has left a hole that it fits.
    case 3:
      if (!pool.full() && model_.name_of(pool.free_node(0)) != kNullNode) {
        const Word size = model_.block(pool.free_node(0)).size;
        return random_.one_in(2) ? size : near(size);
      }
      [[fallthrough]];
    default: break;
  }
  // Most gaps are only a header.
  Word gap = 0;
  for (int tries = 0; tries < 4 && gap <= overhead_; ++tries)
    gap = std::max(gap, gap_before(random_.below(pool.live() + 1)));
  return near(gap);
}

// Where a sum or a rounding may wrap, or a narrow type cut the size.
Word SizePicker::extreme() {
  const Word power =
      Word{1} << (random_.one_in(2) ? 7 + 8 * random_.below(8) + random_.below(2) : random_.below(64)) %
                     std::bit_width(rules_.most_size | 1);
  switch (random_.below(4)) {
    case 0:
      return rules_.most_size -
             std::min<Word>(rules_.most_size, random_.below(random_.one_in(2) ? 4 : 2 * overhead_ + 2));
    case 1: return near(random_.one_in(2) ? bytes_ : largest_promised(arena_, rules_));
    case 2: return power + usual();
    default: return near(power);
  }
}

}  // namespace listcheck::detail
