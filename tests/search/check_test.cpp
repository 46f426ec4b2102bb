#include <gtest/gtest.h>

#include "models/trace_text.hpp"
#include "tests/search/mishap.hpp"

namespace listcheck::detail {
namespace {

using Fault = std::function<void(Mishap&, int, int)>;

std::size_t length_of(const Verdict& verdict) {
  return parse_trace(verdict.trace, "trace", make_native<Mishap>("mishap")->spec()).size();
}

void expect_shortest(std::size_t length, const std::function<bool(Mishap&, int, int)>& strikes) {
  const Fault fault = [&](Mishap& subject, int list, int node) {
    if (strikes(subject, list, node)) subject.spoil();
  };
  for (const std::uint64_t seed : {1, 2}) {
    const Verdict verdict = check_mishap(fault, {.seed = seed, .cases = 20'000});
    EXPECT_EQ(verdict.signature, "sentinel");
    EXPECT_EQ(length_of(verdict), length) << verdict.report;
  }
}

TEST(Check, BringsAFaultOfOneSlotToItsShortest) {
  expect_shortest(101, [](Mishap&, int, int node) { return node == 100; });
}

TEST(Check, BringsAFaultOfOneSlotBetweenNeighboursToItsShortest) {
  expect_shortest(
      66, [](Mishap& subject, int, int node) { return node == 64 && subject.is_in_the_middle(node); });
}

TEST(Check, BringsAFaultOfAFullPoolToItsShortest) {
  expect_shortest(128, [](Mishap& subject, int, int) { return subject.live() == 127; });
}

TEST(Check, BringsAFaultOfAWrappedCursorToItsShortest) {
  expect_shortest(130, [](Mishap& subject, int, int node) { return subject.objects.next[node] > node; });
}

TEST(Check, BringsAFaultOfOneValueInTheLastListToItsShortest) {
  expect_shortest(2, [](Mishap& subject, int list, int node) {
    return list == 3 && subject.objects.symbol[node] == 0x5A;
  });
}

TEST(Check, GivesTheSameTraceAtAnyNumberOfJobs) {
  const Fault fault = [](Mishap& subject, int, int node) {
    const auto& objects = subject.objects;
    if (subject.is_in_the_middle(node) && objects.symbol[node] == 0x80 &&
        objects.symbol[objects.next[node]] > 0x80)
      subject.spoil();
  };
  const Verdict alone = check_mishap(fault, {.seed = 4, .cases = 20'000, .jobs = 1});
  EXPECT_EQ(length_of(alone), 4U) << alone.report;
  for (const unsigned jobs : {2, 5})
    EXPECT_EQ(check_mishap(fault, {.seed = 4, .cases = 20'000, .jobs = jobs}).trace, alone.trace);
}

TEST(Check, PrefersAShallowFaultToTheOneThatItMet) {
  const Fault two_faults = [](Mishap& subject, int list, int node) {
    if (subject.is_in_the_middle(node)) std::abort();
    if (list == 3 && node == 1 && subject.objects.cursor == 1 && subject.objects.symbol[node] == 1)
      subject.spoil();
  };
  for (const std::uint64_t seed : {1, 2, 3}) {
    EXPECT_EQ(check_mishap(two_faults, {.seed = seed, .cases = 100}).trace,
              "a = push_front list=3 value=1\nremove node=a\n");
  }
}

}  // namespace
}  // namespace listcheck::detail
