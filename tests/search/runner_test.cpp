#include "search/contain/runner.hpp"

#include <gtest/gtest.h>

#include <listcheck/listcheck.hpp>

namespace listcheck::detail {
namespace {

struct OneSlot {
  static constexpr Shape shape{.capacity = 1, .first = 1};
  int alloc() { return std::exchange(is_taken, true) ? 0 : 1; }
  void free(int) { is_taken = false; }

  bool is_taken = false;
};

TEST(Runner, GivesNoNameToAStepWhoseLooseNameMeansNothing) {
  Adapted<OneSlot> subject("one");
  const SharedRunLog log = make_run_log();
  Runner runner(subject, Reading::bulk, *log);
  const Step alloc{.operation = 0};
  const auto free = [](std::uint32_t node) {
    Step step{.operation = 1};
    step[Variable::node] = node;
    return step;
  };

  ASSERT_TRUE(runner.replay(Steps{alloc, free(0)}));
  ASSERT_TRUE(runner.replay(Steps{free(node_in_slot(0)), alloc, free(0)}));
  EXPECT_EQ(log->records[0].skip, Skip::no_node);
  EXPECT_EQ(log->records[2].skip, Skip::no_node);
}

}  // namespace
}  // namespace listcheck::detail
