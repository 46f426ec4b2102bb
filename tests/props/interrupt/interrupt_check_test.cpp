#include "props/interrupt/interrupt_check.hpp"

#include <gtest/gtest.h>

#include "models/trace_text.hpp"
#include "props/checker.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

constexpr std::string_view kWorkout =
    "a = alloc\nb = alloc\nfree node=a\nalloc\nalloc\nalloc\nalloc\nfree node=b\n";
const std::string kBothRun = "[interrupt]\nruns = [\"alloc\", \"free\"]\n";

struct Racing {
  explicit Racing(const TinyPool& pool) : subject(pool.load()), checker(*subject) {
    const Steps steps = parse_trace(kWorkout, "workout", subject->spec());
    broken = checker.start();
    for (; broken.empty() && length < steps.size(); ++length)
      broken = checker.run(steps[length], length).broken;
  }

  std::string message() const { return checker.findings().front().message; }
  const Interruption& blamed() const { return checker.interrupts()->blamed(); }

  std::unique_ptr<Subject> subject;
  Checker checker;
  PropertySet broken;
  std::uint32_t length = 0;
};

TEST(InterruptCheck, IsNotMadeWithoutAHandler) {
  const Racing racing({});
  EXPECT_TRUE(racing.broken.empty());
  EXPECT_EQ(racing.checker.interrupts(), nullptr);
}

TEST(InterruptCheck, BlamesThePointBetweenReadingACountAndLoweringIt) {
  const Racing racing({.tables = "[interrupt]\nruns = [\"alloc\"]\n"});
  ASSERT_EQ(racing.broken, PropertySet{Property::interrupt});
  EXPECT_EQ(racing.length, 1U);
  EXPECT_TRUE(racing.blamed().handler.has_value());
  EXPECT_TRUE(contains(racing.checker.interrupts()->stage().describe(racing.blamed().point), "$800B"));
}

TEST(InterruptCheck, PassesRoutinesThatMaskAndLeavesTheSubjectAsTheTraceAloneWould) {
  const Racing racing({"masked_take", "masked_give", "", kBothRun + "ends_enabled = true\n"});
  EXPECT_TRUE(racing.broken.empty());
  EXPECT_EQ(racing.length, 8U);
  EXPECT_EQ(racing.checker.model().pool().live(), 3U);
}

TEST(InterruptCheck, FindsTheOneRoutineThatDoesNotMask) {
  const Racing racing({"masked_take", "give", "", kBothRun});
  ASSERT_EQ(racing.broken, PropertySet{Property::interrupt});
  EXPECT_EQ(racing.length, 3U);
  EXPECT_TRUE(contains(racing.message(), "$8017"));
}

TEST(InterruptCheck, TakesAnNmiWhateverTheMask) {
  const Racing racing({"masked_take", "masked_give", "", kBothRun + "nmi = true\n"});
  EXPECT_EQ(racing.broken, PropertySet{Property::interrupt});
  EXPECT_EQ(racing.length, 1U);
}

TEST(InterruptCheck, ObjectsToEndingMaskedOnlyWhenAskedTo) {
  EXPECT_TRUE(Racing({"masked_take", "give_and_stay_masked", "", kBothRun}).broken.empty());
  const Racing racing({"masked_take", "give_and_stay_masked", "", kBothRun + "ends_enabled = true\n"});
  ASSERT_EQ(racing.broken, PropertySet{Property::interrupt});
  EXPECT_EQ(racing.length, 3U);
  EXPECT_EQ(racing.blamed().point, kNoPoint);
}

}  // namespace
}  // namespace listcheck::detail
