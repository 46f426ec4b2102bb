#include "fuzz/campaign/campaign.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "models/trace_text.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

constexpr std::string_view kOneRound = "a = alloc\nfree node=a\n";
constexpr std::string_view kFreeingFromFull =
    "a = alloc\nfree node=a\nb = alloc\nrepeat 5 alloc\nfree node=b\n";

// With no cases of its own a campaign only runs saved traces, and so needs no libFuzzer.
struct Merging {
  explicit Merging(const TinyPool& pool = {}) : subject(pool.load()) {}

  std::string save(const Corpus& into, std::string_view trace) const {
    return into.save(parse_trace(trace, "trace", subject->spec()));
  }

  CampaignResult run(CampaignOptions options = {}) {
    options.cases = 0;
    const FuzzedSubject fuzzed{sandbox, corpus, {other}};
    return run_campaign({&fuzzed, 1}, options).front();
  }

  Scratch scratch;
  std::unique_ptr<Subject> subject;
  Sandbox sandbox{*subject};
  Corpus corpus{scratch.path("own"), "pool", subject->spec()};
  Corpus other{scratch.path("other"), "pool", subject->spec()};
};

TEST(Campaign, BringsInAnotherCorpusAndLeavesThatAsItWas) {
  Merging merging;
  const std::string theirs = merging.save(merging.other, kOneRound);
  const CampaignResult outcome = merging.run();
  EXPECT_EQ(outcome.result.status(), Status::pass);
  EXPECT_EQ(outcome.result.replayed, 1U);
  EXPECT_EQ(outcome.count.added, 1U);
  EXPECT_FALSE(outcome.code.empty());
  EXPECT_EQ(merging.corpus.files().size(), 1U);
  EXPECT_EQ(merging.other.files(), std::vector{theirs});
}

TEST(Campaign, IsIncompleteWhileAnOperationHasNeverRun) {
  Merging merging;
  merging.save(merging.corpus, "alloc\n");
  EXPECT_EQ(merging.run().result.status(), Status::incomplete);
}

TEST(Campaign, AnnouncesAFaultOnceAndGoesOnWithTheOtherTraces) {
  Merging merging({.free = "give_unless_full"});
  merging.save(merging.corpus, kFreeingFromFull);
  merging.save(merging.corpus, "repeat 3 alloc\na = alloc\nfree node=a\n");
  merging.save(merging.other, kOneRound);
  int announced = 0;
  const CampaignResult outcome =
      merging.run({.jobs = 2, .on_failure = [&](const SubjectSpec&, const Failure&) { ++announced; }});
  EXPECT_EQ(announced, 1);
  ASSERT_EQ(outcome.result.failures.size(), 1U);
  EXPECT_EQ(outcome.result.failures[0].steps.size(), 5U);
  EXPECT_TRUE(std::filesystem::exists(outcome.result.failures[0].file));
  EXPECT_EQ(outcome.result.replayed, 3U);
  EXPECT_EQ(outcome.count.useful, 1U);
}

}  // namespace
}  // namespace listcheck::detail
