#include <gtest/gtest.h>

#include <listcheck/run.hpp>

#include "tests/helpers/expect.hpp"
#include "tests/helpers/showcase.hpp"

namespace listcheck::detail {
namespace {

using Flagged = Showcase<>;
using Queue = Showcase<Style{.spare = Spare::listed, .reuse = Reuse::fifo}>;

// Checks the subject with `fault` following each call of `operation`.
template <class S = Flagged>
Verdict with_fault(std::string_view operation,
                   const std::type_identity_t<std::function<void(S&, int&)>>& fault) {
  S::fault = [&](S& subject, std::string_view name, int& node) {
    if (name == operation) fault(subject, node);
  };
  Verdict verdict = listcheck::check<S>("faulty", {.seed = 1, .cases = 2000});
  S::fault = {};
  return verdict;
}

void expect_failure(const Verdict& verdict, std::string_view signature, std::string_view words) {
  EXPECT_EQ(verdict.signature, signature) << verdict.report;
  std::string unwrapped = verdict.report;
  for (std::size_t at = 0; (at = unwrapped.find("\n    ", at)) != std::string::npos;)
    unwrapped.replace(at, 5, " ");
  EXPECT_TRUE(contains(unwrapped, words));
}

TEST(Sentinel, BreaksWhenAReservedNodeIsWritten) {
  expect_failure(with_fault("remove", [](Flagged& s, int&) { s.memory.prev[0] = 3; }), "sentinel",
                 "prev of reserved node 0 changed from 0 to 3");
}

TEST(Capacity, BreaksWhenAFullPoolHandsOutANode) {
  const Verdict verdict = with_fault("push_back", [](Flagged&, int& node) { node = node == 0 ? 9 : node; });
  expect_failure(verdict, "capacity", "at step 10, push_back");
}

TEST(Capacity, BreaksWhenTheLastNodeIsRefused) {
  expect_failure(
      with_fault("push_front", [](Flagged& s, int& node) { node = s.memory.live == 9 ? 0 : node; }),
      "capacity", "it refused with 8 of 9 nodes live");
}

TEST(Capacity, BreaksWhenARefusalChangesSomething) {
  expect_failure(
      with_fault("push_front", [](Flagged& s, int& node) { s.memory.value[1] += node == 0 ? 1 : 0; }),
      "capacity", "it must change nothing");
}

TEST(Root, BreaksWhenAnEmptyListKeepsItsTail) {
  expect_failure(
      with_fault("pop_back", [](Flagged& s, int& node) { s.memory.tail[0] |= s.length(0) == 0 ? node : 0; }),
      "root", "tail of list 0: expected null, found node 1");
}

TEST(Order, BreaksWhenAListLoops) {
  expect_failure(with_fault("move_back", [](Flagged& s, int& node) { s.memory.next[node] = node; }), "order",
                 "next of node 1: expected null, found node 1");
}

TEST(Order, BreaksAtAWildLinkWithoutFollowingIt) {
  expect_failure(with_fault("push_back", [](Flagged& s, int& node) { s.memory.next[node] = 200; }), "order",
                 "(no node)");
}

TEST(LinkSymmetry, BreaksWhenABackLinkIsLost) {
  expect_failure(with_fault("insert_after", [](Flagged& s, int& node) { s.memory.prev[node] = 0; }),
                 "link-symmetry", "prev of node 2: expected node 1, found null");
}

TEST(Ownership, BreaksWhenARemovedNodeStaysMarked) {
  expect_failure(with_fault("remove", [](Flagged& s, int& node) { s.memory.used[node] = 1; }), "ownership",
                 "node 1 is marked used, but is free");
}

TEST(Ownership, BreaksWhenTheFreeListLosesANode) {
  const auto skip_one = [](Queue& s, int&) { s.memory.free_head = s.memory.next[s.memory.free_head]; };
  expect_failure(with_fault<Queue>("clear", skip_one), "ownership", "free, but not in the free list");
}

TEST(Ownership, BreaksWhenAQueueReusesOutOfTurn) {
  const auto jump_the_queue = [](Queue& s, int& node) {
    if (s.memory.free_size != 9) return;
    s.memory.next[node] = std::exchange(s.memory.free_head, node);
    s.memory.free_tail =
        std::find(s.memory.next.begin() + 1, s.memory.next.end(), node) - s.memory.next.begin();
    s.memory.next[s.memory.free_tail] = 0;
  };
  expect_failure(with_fault<Queue>("remove", jump_the_queue), "ownership", "for fifo reuse");
}

TEST(Value, BreaksWhenOneBitIsDropped) {
  const Verdict verdict =
      with_fault("insert_sorted", [](Flagged& s, int& node) { s.memory.value[node] &= 0x7F; });
  expect_failure(verdict, "value", "at step 1, insert_sorted");
}

struct SignedValues {
  static constexpr Shape shape{.capacity = 2, .first = 1};
  int push_back(int, int value) {
    if (count == 2) return 0;
    values[++count] = static_cast<std::int8_t>(value);
    return count;
  }
  int value(int node) const { return values[node]; }  // NOLINT(bugprone-signed-char-misuse): the mistake

  std::array<std::int8_t, 3> values{};
  int count = 0;
};

TEST(Value, PointsOutASignExtension) {
  expect_failure(listcheck::replay<SignedValues>("push_back value=200"), "value",
                 "expected 200, found -56 (if that is meant, have the adapter cast it to unsigned)");
}

struct Secretive {
  static constexpr Shape shape{.capacity = 4, .first = 1};
  void push_back(int, int) { count = std::min(count + 1, 4); }
  bool pop_front(int) { return count != 0 && count-- != 0; }

  int count = 0;
};

TEST(Capacity, IsUncheckedWhereNothingShowsAnAllocation) {
  const Verdict verdict = listcheck::check<Secretive>("secretive", {.seed = 1, .cases = 50});
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(verdict.report, "unchecked: sentinel, capacity"));
}

TEST(Result, ShowsANegativeHandleAsOne) {
  expect_failure(with_fault("push_back", [](Flagged&, int& node) { node = -1; }), "result",
                 "it gave -1 (no node)");
}

TEST(Count, BreaksWhenASizeIsNotUpdated) {
  expect_failure(with_fault("splice", [](Flagged& s, int&) { s.memory.size[1] = 0; }), "count",
                 "size of list 1: expected 1, found 0");
}

TEST(Result, BreaksWhenFindGivesTheLastMatch) {
  const auto give_next_twin = [](Flagged& s, int& node) {
    const int next = s.memory.next[node];
    if (node != 0 && next != 0 && s.memory.value[next] == s.memory.value[node]) node = next;
  };
  expect_failure(with_fault("find", give_next_twin), "result", "at step 3, find");
}

TEST(Result, BreaksWhenAnAllocationGivesNoHandle) {
  expect_failure(with_fault("push_front", [](Flagged&, int& node) { node += 100; }), "result",
                 "but should give the new node");
}

TEST(Assertion, BreaksWhenTheInvariantIsFalse) {
  expect_failure(with_fault("remove_if", [](Flagged& s, int&) { s.is_content = false; }), "assertion",
                 "the adapter's invariant() is false");
}

TEST(Init, IsChecked) {
  const Verdict verdict = with_fault("init", [](Flagged& s, int&) { s.memory.head[2] = 1; });
  expect_failure(verdict, "root", "root at init");
  EXPECT_EQ(verdict.trace, "");
}

TEST(FreeNodes, MayHoldAnything) {
  const Verdict verdict = with_fault("remove", [](Flagged& s, int& node) {
    s.memory.next[node] = s.memory.prev[node] = s.memory.value[node] = 77;
  });
  EXPECT_TRUE(verdict.passed) << verdict.report;
}

struct Picky : Flagged {
  bool admits(const Context& call) const { return call.operation != "pop_front" || call.length > 0; }
  bool ensures(const Context& call) const { return call.operation != "pop_front" || !call.failed; }
};

struct Boastful : Flagged {
  bool ensures(const Context& call) const { return call.operation != "push_back" || call.length < 4; }
};

struct Unreachable : Flagged {
  bool admits(const Context& call) const { return call.operation != "splice"; }
};

TEST(Admits, KeepsAnOperationAwayAndIsNamedAsAnAssumption) {
  const Verdict verdict = listcheck::check<Picky>("picky", {.seed = 1, .cases = 100});
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(verdict.report, "assumed: an operation runs only when admits() is true"));
}

TEST(Admits, LeavesTheRunIncompleteWhenItIsNeverTrue) {
  const Verdict verdict = listcheck::check<Unreachable>("unreachable", {.seed = 1, .cases = 20});
  EXPECT_FALSE(verdict.passed);
  EXPECT_TRUE(contains(verdict.report, "splice never ran"));
}

TEST(Ensures, SeesTheLengthAfterTheCall) {
  expect_failure(listcheck::check<Boastful>("boastful", {.seed = 1, .cases = 500}), "assertion",
                 "at step 4, push_back");
}

}  // namespace
}  // namespace listcheck::detail
