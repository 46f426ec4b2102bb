// run.hpp, gtest.hpp and rapidcheck.hpp with adapters that have no nodes.
#include <listcheck/gtest.hpp>
#include <listcheck/rapidcheck.hpp>

#include "tests/helpers/expect.hpp"
#include "tests/reports/nodeless_subjects.hpp"

namespace listcheck::detail {
namespace {

LISTCHECK_TEST(NodelessSuite, ASoundAllocatorPasses, WideArena<false>, .seed = 1, .cases = 10)

TEST(NodelessSuite, ACheckShrinksAndDrawsAFailure) {
  const Verdict verdict = listcheck::check<WideTable>("table", {.seed = 1, .cases = 100});
  EXPECT_EQ(verdict.trace, "insert key=0 value=9\n");
  EXPECT_TRUE(contains(verdict.report, "expected  [0=9]"));
}

TEST(NodelessSuite, AReplayGivesTheVerdictOfItsTrace) {
  EXPECT_TRUE(replay<LongSequence>("repeat 3 push_back\nset_at position=1 value=8\n").passed);
  EXPECT_EQ(replay<LongSequence>("repeat 3 push_back\nset_at position=1 value=9\n").signature, "order");
}

TEST(NodelessSuite, PlayingShowsTheAdapterAfterEachStep) {
  std::vector<std::size_t> used;
  const Verdict verdict =
      play<WideArena<false>>({"alloc size=3\nalloc size=4\nclear\n"},
                             [&](const WideArena<false>& arena) { used.push_back(arena.used); });
  EXPECT_TRUE(verdict.passed);
  EXPECT_EQ(used, (std::vector<std::size_t>{0, 3, 7, 0}));
}

TEST(NodelessSuite, GeneratedTracesHoldAndShrinkToShorterOnes) {
  const rc::Shrinkable<Trace> trace = traces<WideArena<false>>()(rc::Random(1), 50);
  EXPECT_TRUE(replay<WideArena<false>>(trace.value().text).passed);
  const auto smaller = trace.shrinks().next();
  ASSERT_TRUE(smaller);
  EXPECT_LT(smaller->value().length, trace.value().length);
}

}  // namespace
}  // namespace listcheck::detail
