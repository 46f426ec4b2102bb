#include "fuzz/engine/detours.hpp"

#include <gtest/gtest.h>

#include "fuzz/shared.hpp"

namespace listcheck::detail {
namespace {

TEST(Detours, AvoidWhatOftenFailsAndNotWhatSeldomDoes) {
  const Shared<Detours> detours;
  const Detours::Traits often{1, 2, 3, 4, 5, 6}, seldom{11, 12, 13, 14, 15, 16};
  EXPECT_FALSE(detours->begin_trace());
  detours->note_failure({}, false);
  for (int failures = 0; failures < 2; ++failures) {
    detours->note_failure(often, false);
    detours->note_failure(seldom, false);
    for (int passes = 0; passes < 20; ++passes) detours->note_pass(seldom);
  }
  EXPECT_TRUE(detours->leaves_out(often));
  EXPECT_FALSE(detours->leaves_out(seldom));
  for (std::uint32_t trace = 0; trace < Detours::kAfterCheapFailure; ++trace)
    EXPECT_TRUE(detours->begin_trace());
  EXPECT_FALSE(detours->begin_trace());
}

TEST(Detours, LetABystanderClearItsName) {
  const Shared<Detours> detours;
  const Detours::Traits guilty{1, 2, 3, 4, 5, 6}, bystander{1, 12, 13, 14, 15, 16};
  for (int failures = 0; failures < 4; ++failures) detours->note_failure(guilty, true);
  EXPECT_TRUE(detours->leaves_out(bystander));
  for (int steps = 0; steps < 1000; ++steps) {
    if (!detours->leaves_out(bystander)) detours->note_pass(bystander);
  }
  EXPECT_FALSE(detours->leaves_out(bystander));
  EXPECT_TRUE(detours->leaves_out(guilty));
}

}  // namespace
}  // namespace listcheck::detail
