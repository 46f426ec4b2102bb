#include "search/cycles/cycles.hpp"

#include <gtest/gtest.h>

#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

// From the data sheet: `take` is 3 + 2 + 5 + 4 + 2 + 6, or 3 + 3 + 2 + 6 when it refuses, and `give` 5 + 3 +
// 4 + 6.
constexpr std::uint32_t kTaking = 22, kRefusing = 14, kGiving = 18;

Timing timing_of(const TinyPool& pool, const ExploreOptions& exploring = {}) {
  const std::unique_ptr<Subject> subject = pool.load();
  Sandbox sandbox(*subject);
  return time_operations(sandbox, exploring, {.seed = 1, .seconds = 0.1}, nullptr);
}

std::pair<std::uint32_t, std::uint32_t> ends_of(const CycleRange& range) { return {range.least, range.most}; }

TEST(Cycles, AreExactOnceEveryStateWasTried) {
  const Timing timing = timing_of({});
  EXPECT_EQ(timing.result.status(), Status::pass);
  EXPECT_TRUE(timing.is_exact);
  EXPECT_EQ(ends_of(timing.cycles[0]), std::pair(kRefusing, kTaking));
  EXPECT_EQ(ends_of(timing.cycles[1]), std::pair(kGiving, kGiving));
  EXPECT_EQ(timing.cycles[0].worst.size(), 1U);
  EXPECT_EQ(timing.cycles[1].worst.size(), 2U);
}

TEST(Cycles, TheClimbFindsWhatLiesBeyondTheExplorationButIsNotCalledExact) {
  const Timing timing = timing_of({}, {.depth = 1});
  EXPECT_FALSE(timing.is_exact);
  EXPECT_EQ(ends_of(timing.cycles[0]), std::pair(kRefusing, kTaking));
  EXPECT_EQ(timing.cycles[1].most, kGiving);
}

TEST(Cycles, ALimitMayBeReachedAndOneThatIsPassedStillGivesEveryFigure) {
  EXPECT_EQ(timing_of({.more_of_alloc = "max_cycles = 22"}).result.status(), Status::pass);
  const Timing timing = timing_of({.more_of_alloc = "max_cycles = 21"});
  ASSERT_EQ(timing.result.failures.size(), 1U);
  EXPECT_EQ(timing.result.failures[0].signature(), Property::cycles);
  EXPECT_EQ(timing.cycles[0].most, kTaking);
  EXPECT_EQ(timing.cycles[1].most, kGiving);
}

TEST(Cycles, AFaultOnTheWayIsReportedAndNothingIsCalledExact) {
  const Timing timing = timing_of({.free = "give_unless_full"});
  ASSERT_EQ(timing.result.failures.size(), 1U);
  EXPECT_EQ(timing.result.failures[0].signature(), Property::ownership);
  EXPECT_EQ(timing.result.failures[0].steps.size(), 5U);
  EXPECT_FALSE(timing.is_exact);
}

}  // namespace
}  // namespace listcheck::detail
