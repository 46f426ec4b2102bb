#include "models/sequence.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "support/random.hpp"

namespace listcheck::detail {
namespace {

TEST(Sequence, BehavesAsAVectorThroughGrowthAndDrift) {
  Random random(5);
  Sequence sequence;
  std::vector<Slot> plain;
  for (Slot fresh = 0; fresh < 6000; ++fresh) {
    // Each stretch favours its own ends, so that the contents drift across the storage.
    const std::uint32_t stretch = fresh / 500;
    const auto place = [&](std::uint32_t choices, std::uint32_t way) {
      return way == 0 ? 0 : way == 1 ? choices - 1 : random.below(choices);
    };
    const std::uint32_t at = place(sequence.size() + 1, stretch % 3);
    sequence.insert(at, fresh);
    plain.insert(plain.begin() + at, fresh);
    ASSERT_EQ(sequence.place_of(fresh), at);
    if (!random.one_in(16)) {
      const std::uint32_t doomed = place(sequence.size(), stretch / 3 % 3);
      sequence.erase(doomed);
      plain.erase(plain.begin() + doomed);
    }
    ASSERT_TRUE(std::equal(sequence.begin(), sequence.end(), plain.begin(), plain.end()));
  }
}

TEST(Sequence, FindsAMemberByAnyHintAndKeepsAHintThroughEditsAtTheEnds) {
  Sequence sequence;
  sequence.insert(0, 0);
  const std::uint16_t hint = sequence.hint_for(0);
  for (Slot fresh = 1; fresh < 500; ++fresh) sequence.insert(fresh % 3 == 0 ? sequence.size() : 0, fresh);
  EXPECT_EQ(Sequence(sequence).hint_for(sequence.place_of(0)), hint);
  for (std::uint32_t place = 0; place < sequence.size(); ++place) {
    for (std::uint32_t wrong = 0; wrong < 0x10000; wrong += 0xFFF)
      ASSERT_EQ(sequence.place_of(sequence[place], static_cast<std::uint16_t>(wrong)), place);
  }
}

TEST(Sequence, IsCopiedWhateverRoomTheCopyHadAndCanThenBeEditedAtBothEnds) {
  Sequence source, copy;
  for (Slot fresh = 0; fresh < 400; ++fresh) {
    copy = source;
    copy.insert(0, 1000);
    copy.insert(copy.size(), 1001);
    copy.erase(copy.size() - 1);
    copy.erase(0);
    ASSERT_TRUE(std::equal(copy.begin(), copy.end(), source.begin(), source.end()));
    ASSERT_EQ(Sequence(source).size(), fresh);
    source.insert(fresh / 2, fresh);
  }
}

}  // namespace
}  // namespace listcheck::detail
