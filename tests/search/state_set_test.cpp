#include "search/prove/state_set.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

using Added = StateSet::Added;
constexpr std::uint64_t kPlenty = 1 << 24;

// A state of two numbers, of which the first is counted.
Added add(StateSet& set, std::uint32_t counted, std::uint32_t rest, StateId parent = 0,
          const Step& step = {}) {
  const std::uint32_t numbers[] = {counted, rest};
  const StateBytes state{{reinterpret_cast<const std::uint8_t*>(numbers), sizeof numbers}, sizeof counted};
  std::string bytes;
  StateRecord::append(bytes, parent, step, state);
  return set.add(StateRecord(reinterpret_cast<const std::uint8_t*>(bytes.data())), set.hash_of(state));
}

TEST(StateSet, HidesNoStateWhenEveryHashCollides) {
  StateSet set(kPlenty, kPlenty, [](std::span<const std::uint8_t>) { return std::uint64_t{7}; });
  for (std::uint32_t number = 0; number < 1000; ++number) ASSERT_EQ(add(set, number, 0), Added::done);
  for (std::uint32_t number = 0; number < 1000; ++number) ASSERT_EQ(add(set, number, 0), Added::known);
  EXPECT_EQ(set.states(), 1000U);
}

TEST(StateSet, KeepsButDoesNotCountWhatOnlyTheCheckerTellsApart) {
  StateSet set(1, kPlenty);
  EXPECT_EQ(add(set, 1, 0), Added::done);
  EXPECT_EQ(add(set, 1, 1), Added::done);
  EXPECT_EQ(add(set, 2, 0), Added::too_many);
  EXPECT_EQ(set.states(), 1U);
  EXPECT_EQ(set.records(), 2U);
}

TEST(StateSet, NeverPassesItsBudget) {
  for (const std::uint64_t budget : {10'000, 65'536, 100'000}) {
    StateSet set(kPlenty, budget);
    for (std::uint32_t number = 0; add(set, number, 0) == Added::done;) ++number;
    EXPECT_LE(set.bytes(), budget);
    EXPECT_GT(set.bytes(), budget / 2);
  }
}

TEST(StateSet, GivesBackTheStepsThatReachedAState) {
  const Steps steps{{{{4095, 0, 65534, 0, 128, ~Word{0}, 1, 2, 3, 4}}, 200, 1},
                    {{{kOwnList, kOwnList, node_in_slot(0)}}},
                    {{{0, 0, kNullNode, node_in_slot(65534)}}}};
  StateSet set(kPlenty, kPlenty);
  add(set, 0, 0, kNoState);
  StateId last = 0;
  for (const Step& step : steps) {
    const StateId parent = std::exchange(last, set.end());
    add(set, static_cast<std::uint32_t>(last), 0, parent, step);
  }
  EXPECT_EQ(set.path_to(last), steps);
}

}  // namespace
}  // namespace listcheck::detail
