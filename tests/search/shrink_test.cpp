#include "search/shrink/shrink.hpp"

#include <gtest/gtest.h>

#include <listcheck/rapidcheck.hpp>

#include "models/trace_text.hpp"
#include "search/minimise.hpp"
#include "search/result.hpp"
#include "search/shrink/passes.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/search/mishap.hpp"

namespace listcheck::detail {
namespace {

class Shrinking : public ::testing::Test {
 protected:
  // Removing a node whose value is at least 16 is the fault, unless a test says otherwise.
  Shrinking() {
    Mishap::on_remove = [](Mishap& subject, int, int node) {
      if (subject.objects.symbol[node] >= 16) subject.spoil();
    };
  }

  Steps steps_of(std::string_view text) const { return parse_trace(text, "trace", subject_->spec()); }

  std::string after(const std::function<void(Attempts&)>& pass, std::string_view text) {
    Replayer replayer(sandbox_, 1);
    Attempts attempts(replayer, subject_->spec(), replayer.run(steps_of(text)), Keeps::signature);
    attempts.allow(100'000);
    pass(attempts);
    return format_trace(attempts.best().steps, subject_->spec());
  }

  std::unique_ptr<Subject> subject_ = make_native<Mishap>("mishap");
  Sandbox sandbox_{*subject_};
};

TEST_F(Shrinking, StartsByCuttingAtTheFailingStep) {
  EXPECT_EQ(after([](Attempts&) {}, "a = push_front value=16\nremove node=a\npush_front"),
            "a = push_front list=0 value=$10\nremove node=a\n");
}

TEST_F(Shrinking, DeletesRunsAndKeepsTheNamesOfTheRest) {
  EXPECT_EQ(after([](Attempts& attempts) { delete_runs(attempts, Binding::by_name); },
                  "repeat 9 push_front\nz = push_front list=2 value=99\nrepeat 5 push_front\nremove node=z"),
            "a = push_front list=2 value=$63\nremove node=a\n");
}

TEST_F(Shrinking, DeletesAnAllocationWithItsRemoval) {
  EXPECT_EQ(after([](Attempts& attempts) { delete_pairs(attempts, Binding::by_name); },
                  "x = push_front\npush_front\nz = push_front value=16\nremove node=x\nremove node=z"),
            "push_front list=0 value=0\na = push_front list=0 value=$10\nremove node=a\n");
}

TEST_F(Shrinking, FlattensTheArgumentsThatDoNotMatter) {
  EXPECT_EQ(after([](Attempts& attempts) { flatten_arguments(attempts); },
                  "push_front list=1 value=7 noise=5\nz = push_front list=3 value=99\nremove list=3 node=z"),
            "push_front list=0 value=0\na = push_front list=0 value=$63\nremove node=a\n");
}

TEST_F(Shrinking, LowersANumberToTheLeastThatFails) {
  EXPECT_EQ(after(lower_numbers, "z = push_front value=251\nremove node=z"),
            "a = push_front list=0 value=$10\nremove node=a\n");
}

TEST_F(Shrinking, NamesTheNewestNodeThatFails) {
  EXPECT_EQ(
      after(name_newer_nodes, "z = push_front value=16\npush_front value=16\npush_front\nremove node=z"),
      "push_front list=0 value=$10\na = push_front list=0 value=$10\npush_front list=0 value=0\n"
      "remove node=a\n");
}

TEST_F(Shrinking, RefillsStraightToTheSlotAtFault) {
  Mishap::on_remove = [](Mishap& subject, int, int node) {
    if (node == 5) subject.spoil();
  };
  std::string detour;
  for (int slot = 1; slot <= 5; ++slot) detour += "x = push_front\nremove node=x\n";
  EXPECT_EQ(after(refill, detour),
            "repeat 4 push_front list=0 value=0\na = push_front list=0 value=0\nremove node=a\n");
}

TEST_F(Shrinking, KeepsTheSignatureThoughAnotherFailureIsShorter) {
  Mishap::on_remove = [](Mishap& subject, int, int) { subject.live() >= 3 ? subject.spoil() : std::abort(); };
  const std::optional<Catch> shrunk =
      shrink(sandbox_, steps_of("repeat 9 push_front\nz = push_front\nremove node=z"));
  ASSERT_TRUE(shrunk);
  EXPECT_EQ(shrunk->broken.first(), Property::sentinel);
  EXPECT_EQ(shrunk->steps.size(), 4U);
}

TEST_F(Shrinking, GivesNothingForATraceThatHolds) { EXPECT_FALSE(shrink(sandbox_, steps_of("push_front"))); }

TEST_F(Shrinking, ThatMeetsItsDeadlineIsSavedForTheNextRunToFinish) {
  const Scratch scratch;
  const Corpus corpus(scratch.path("corpus"), "mishap", subject_->spec());
  const Steps steps = steps_of("repeat 9 push_front\nz = push_front value=16\nremove node=z");
  const std::string spare = corpus.save_spare(steps);
  Result result;
  EXPECT_EQ(result.keep(minimise(sandbox_, steps, {.deadline = 0}).value(), &corpus, spare).steps, steps);
  EXPECT_EQ(corpus.files(), std::vector{spare});

  const std::string file = result.keep(minimise(sandbox_, steps).value(), &corpus, spare).file;
  EXPECT_TRUE(contains(file, "/sentinel-"));
  EXPECT_EQ(corpus.files(), std::vector{file});
}

// RapidCheck's own loop, on the first generated trace that `holds` is false of.
Trace shrunk_by_rapidcheck(const std::function<bool(const Trace&)>& holds) {
  for (std::uint64_t seed = 0;; ++seed) {
    const rc::Shrinkable<Trace> drawn = traces<Mishap>()(rc::Random(seed), rc::kNominalSize);
    if (!holds(drawn.value()))
      return rc::shrinkable::findLocalMin(drawn, [&](const Trace& trace) { return !holds(trace); }).first;
  }
}

TEST_F(Shrinking, IsAttachedToTheRapidCheckGenerator) {
  EXPECT_EQ(shrunk_by_rapidcheck([](const Trace& trace) { return replay<Mishap>(trace.text).passed; }).text,
            "a = push_front list=0 value=$10\nremove node=a\n");
}

TEST_F(Shrinking, ServesAPropertyOfTheUsersOwn) {
  Mishap::on_remove = [](Mishap&, int, int) {};
  const auto stays_small = [](const Trace& trace) {
    int most = 0;
    play<Mishap>(trace, [&](const Mishap& subject) { most = std::max(most, subject.live()); });
    return most < 5;
  };
  EXPECT_EQ(shrunk_by_rapidcheck(stays_small).text, "repeat 5 push_front list=0 value=0\n");
}

}  // namespace
}  // namespace listcheck::detail
