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
  const SharedBoard board = make_board();
  Runner runner(subject, Reading::bulk, *board);
  const Step alloc{.operation = 0};
  const auto free = [](std::uint32_t node) { return Step{.operation = 1, .node = node}; };

  ASSERT_TRUE(runner.replay(Steps{alloc, free(0)}));
  ASSERT_TRUE(runner.replay(Steps{free(node_in_slot(0)), alloc, free(0)}));
  EXPECT_EQ(board->records[0].skip, Skip::no_node);
  EXPECT_EQ(board->records[2].skip, Skip::no_node);
}

}  // namespace
}  // namespace listcheck::detail
