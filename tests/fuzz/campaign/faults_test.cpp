#include "fuzz/campaign/faults.hpp"

#include <gtest/gtest.h>

#include "models/trace_text.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

class FaultsTest : public ::testing::Test {
 protected:
  FailureReport report_of(std::string_view trace) const {
    return {{parse_trace(trace, "trace", subject_->spec()), {Property::ownership}}};
  }

  Scratch scratch_;
  const std::unique_ptr<Subject> subject_ = TinyPool{.free = "give_unless_full"}.load();
  Sandbox sandbox_{*subject_};
  const Corpus corpus_{scratch_.root(), "pool", subject_->spec()};
  Result result_;
  Faults faults_{sandbox_, corpus_, result_, std::nullopt};
};

TEST_F(FaultsTest, ShrinksAndSavesAFaultOnceHoweverOftenItIsSeen) {
  const auto failure =
      faults_.consider(report_of("a = alloc\nfree node=a\nb = alloc\nrepeat 5 alloc\nfree node=b\n"));
  ASSERT_TRUE(failure.has_value());
  EXPECT_EQ(failure->steps.size(), 5U);
  EXPECT_FALSE(faults_.consider(report_of("repeat 3 alloc\na = alloc\nfree node=a\n")).has_value());
  EXPECT_EQ(result_.failures.size(), 1U);
  EXPECT_EQ(corpus_.files(), std::vector{failure->file});
}

TEST_F(FaultsTest, DropsAReportThatMayBeSpuriousAndDoesNotHappenAgain) {
  FailureReport report = report_of("a = alloc\nfree node=a\n");
  report.follows_a_failure = true;
  EXPECT_FALSE(faults_.consider(report).has_value());
  faults_.finish();
  EXPECT_TRUE(result_.failures.empty());
  EXPECT_TRUE(faults_.must_restart_after_failure());
}

TEST_F(FaultsTest, KeepsAnyOtherAsUnreproduced) {
  const auto failure = faults_.consider(report_of("a = alloc\nfree node=a\n"));
  ASSERT_TRUE(failure.has_value());
  EXPECT_FALSE(failure->reproduced);
  EXPECT_EQ(result_.status(), Status::fail);
}

}  // namespace
}  // namespace listcheck::detail
