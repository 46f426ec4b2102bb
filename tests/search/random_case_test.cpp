// A random case is compared in bulk. These hold it to the definition: generate a step, then walk.
#include "search/random_case.hpp"

#include <gtest/gtest.h>

#include "props/names.hpp"
#include "tests/helpers/showcase.hpp"
#include "tests/helpers/surveyed.hpp"

namespace listcheck::detail {
namespace {

struct Ran {
  Steps steps;
  std::vector<std::string> broken;
};

template <class S>
class TwoWays {
 public:
  TwoWays() {
    S::fault = [this](S& subject, std::string_view, int&) {
      if (calls_++ == damaged_call_) reinterpret_cast<std::uint8_t*>(&subject.memory)[offset_] ^= 1;
    };
  }
  ~TwoWays() { S::fault = {}; }

  // Call 0 is init.
  void damage(std::size_t call, std::size_t offset) {
    damaged_call_ = call;
    offset_ = offset;
  }

  // Gives what both ways found.
  Ran run(const Plan& plan) {
    Ran defined = run_plainly(plan);
    calls_ = 0;
    Generator generator(runner_.checker());
    const bool held = run_case(runner_, generator, plan);
    EXPECT_EQ(names_of(held ? PropertySet{} : log_->broken), defined.broken);
    if (held) log_->length = runner_.length();
    EXPECT_EQ(log_->trace(quick_.spec()), defined.steps);
    return defined;
  }

 private:
  Ran run_plainly(const Plan& plan) {
    calls_ = 0;
    Steps steps;
    Generator generator(walker_);
    PropertySet broken = walker_.start();
    std::uint32_t left = generator.begin(plan);
    for (const bool is_drill = generator.is_drilling();
         left > 0 && broken.empty() && is_drill == generator.is_drilling(); --left) {
      Step step;
      generator.next(step);
      const StepVerdict verdict = walker_.run(step, static_cast<std::uint32_t>(steps.size()));
      if (verdict.skip == Skip::none) steps.push_back(step);
      broken = verdict.broken;
    }
    return {steps, names_of(broken)};
  }

  Adapted<S> walked_{"walked"}, quick_{"quick"};
  SharedRunLog log_ = make_run_log();
  Checker walker_{walked_, Reading::walk};
  Runner runner_{surveyed(quick_), Reading::bulk, *log_};
  std::size_t calls_ = 0, damaged_call_ = ~std::size_t{0}, offset_ = 0;
};

template <Style kStyle>
void expect_the_same_failures() {
  using S = Showcase<kStyle>;
  TwoWays<S> ways;
  Random random(3);
  int failures = 0;
  for (std::uint64_t index = 0; index < 60 && !::testing::Test::HasFailure(); ++index) {
    Plan plan = draw_plan(11, index);
    plan.length = std::min(plan.length, Plan::Length::usual);
    ways.damage(~std::size_t{0}, 0);
    const Ran sound = ways.run(plan);
    ASSERT_EQ(sound.broken, std::vector<std::string>{});

    ways.damage(sound.steps.size(), offsetof(decltype(S::memory), live));
    EXPECT_FALSE(ways.run(plan).broken.empty()) << "at the very last step";

    for (int tries = 0; tries < 4; ++tries) {
      ways.damage(1 + random.below(sound.steps.size()), random.below(sizeof(S::memory)));
      failures += ways.run(plan).broken.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(failures, 30);
}

TEST(RandomCase, FailsAtTheSameStepAsTheWalkOnAFreeList) {
  expect_the_same_failures<Style{.spare = Spare::listed, .reuse = Reuse::fifo, .has_invariant = false}>();
}

TEST(RandomCase, FailsAtTheSameStepAsTheWalkOnAnyOtherSubject) { expect_the_same_failures<Style{}>(); }

}  // namespace
}  // namespace listcheck::detail
