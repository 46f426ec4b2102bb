// What a report says beside its verdict: what went unused or untried, and where the blame lies.
#include <gtest/gtest.h>

#include <listcheck/run.hpp>
#include <regex>
#include <set>

#include "props/number_text.hpp"
#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

template <class S>
Verdict checked() {
  return listcheck::check<S>("subject", {.seed = 1, .cases = 60});
}

std::string words_of(const Verdict& verdict) {
  return std::regex_replace(verdict.report, std::regex("\\s+"), " ");
}

template <class S>
std::vector<std::string> assumptions_of() {
  return make_native<S>("subject")->spec().assumptions;
}

// Two doubly linked stacks over six nodes. Each setting is a fault of the code, or a slip of the adapter.
class Stacks {
 public:
  static constexpr Shape shape{.capacity = 6, .lists = 2, .first = 1};
  enum class Quirk { none, unended, link_unset, counts_down, links_crossed, status_code };
  static inline Quirk quirk = Quirk::none;
  static inline std::function<bool(const Context&)> allows;

  void init() {
    below_.fill(0xFF);
    for (int node = 1; node <= 6; ++node)
      spare_[node] = node < 6 ? node + 1 : quirk == Quirk::unended ? 0xAA : 0;
  }
  bool admits(const Context& call) const { return !allows || allows(call); }

  int push_front(int list, int) {
    const int node = first_spare_;
    if (node == 0) return 0;
    first_spare_ = spare_[node];
    if (quirk != Quirk::link_unset || top_[list] != 0) below_[node] = top_[list];
    above_[top_[list]] = node;
    above_[node] = 0;
    size_[list] += quirk == Quirk::counts_down ? -1 : 1;
    return top_[list] = node;
  }
  bool pop_front(int list) {
    const int node = top_[list];
    if (node != 0) {
      above_[top_[list] = below_[node]] = 0;
      spare_[node] = std::exchange(first_spare_, node);
      --size_[list];
    }
    return (node != 0) != (quirk == Quirk::status_code);
  }

  int head(int list) const { return top_[list]; }
  int next(int node) const { return (quirk == Quirk::links_crossed ? above_ : below_)[node]; }
  int prev(int node) const { return (quirk == Quirk::links_crossed ? below_ : above_)[node]; }
  std::int8_t size(int list) const { return size_[list]; }
  int free_head() const { return first_spare_; }
  int free_next(int node) const { return spare_[node]; }

 private:
  std::array<std::uint8_t, 256> below_{}, above_{}, spare_{};
  std::array<std::int8_t, 2> size_{};
  std::array<int, 2> top_{};
  int first_spare_ = 1;
};

Verdict stacks(Stacks::Quirk quirk, std::function<bool(const Context&)> allows = {}) {
  Stacks::quirk = quirk;
  Stacks::allows = std::move(allows);
  return checked<Stacks>();
}

std::string gaps_when(std::function<bool(const Context&)> allows) {
  const Verdict verdict = stacks(Stacks::Quirk::none, std::move(allows));
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_FALSE(verdict.gaps.empty());
  return words_of(verdict);
}

TEST(Gaps, AreNoneInAHealthyRun) {
  const Verdict verdict = stacks(Stacks::Quirk::none);
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_EQ(verdict.gaps, std::vector<std::string>());
}

TEST(Gaps, IncludeAPoolThatWasNeverFull) {
  EXPECT_TRUE(
      contains(gaps_when([](const Context& call) { return call.live < 5 || call.operation == "pop_front"; }),
               "the pool was never full: at most 5 of 6 nodes were live"));
}

TEST(Gaps, IncludeARemovalThatNeverSucceeded) {
  const std::string words =
      gaps_when([](const Context& call) { return call.operation != "pop_front" || call.length == 0; });
  EXPECT_TRUE(contains(words, "nothing ever freed a node: pop_front never succeeded"));
  EXPECT_TRUE(contains(words, "most calls did nothing"));
}

TEST(Gaps, IncludeAListThatWentUnused) {
  EXPECT_TRUE(contains(gaps_when([](const Context& call) { return call.list == 0; }),
                       "1 of 2 lists went unused, and never held a node: 1"));
}

struct Bump {
  static constexpr Shape shape{.capacity = 3};
  char* alloc() { return &bytes[taken++]; }
  void release(char*) {}

  char bytes[3];
  int taken;
};

TEST(Gaps, IncludeAMissingRemovalAndAnUntriedFullPool) {
  const Verdict verdict = checked<Bump>();
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(words_of(verdict), "no operation frees one. Those that would are named free"));
  EXPECT_TRUE(contains(words_of(verdict), "an allocation from a full pool was never tried"));
}

struct GrowingSet {
  static constexpr Shape shape{.capacity = 3, .duplicates = Duplicates::refuse, .skip = "capacity"};
  static inline std::size_t most_kept = 100;

  bool insert(int key, int) { return keys.size() >= most_kept || keys.insert(key).second; }
  bool remove(int key) { return keys.erase(key) != 0; }

  std::set<int> keys;
};

TEST(SkippedCapacity, OnlyBoundsTheSearch) {
  const Verdict verdict = checked<GrowingSet>();
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(verdict.report, "at most 3 nodes live at once"));
  EXPECT_EQ(verdict.gaps, std::vector<std::string>());
  GrowingSet::most_kept = 2;
  EXPECT_EQ(checked<GrowingSet>().signature, "result");
  GrowingSet::most_kept = 100;
}

// Its handles are multiples of `kStride`, and only `next` is narrow.
template <class Link, int kStride>
struct Offsets {
  static constexpr Shape shape{.capacity = 5, .caller_nodes = true};
  int handle(int index) const { return (index + 1) * kStride; }
  void push_front(int, int, int node) {
    links[node / kStride] = static_cast<Link>(std::exchange(first, node));
  }
  void clear(int) { first = 0; }
  int head(int) const { return first; }
  Link next(int node) const { return links[node / kStride]; }

  Link links[6];
  int first;
};

TEST(NarrowLink, FailsOnceItIsGivenAHandleThatItCannotHold) {
  for (const Verdict& verdict : {checked<Offsets<std::uint8_t, 60>>(), checked<Offsets<std::int8_t, 50>>()}) {
    EXPECT_EQ(verdict.signature, "order") << verdict.report;
    EXPECT_TRUE(contains(words_of(verdict), "the link's type is too narrow"));
  }
}

TEST(NarrowLink, PassesWhileEveryHandleFits) {
  const Verdict verdict = checked<Offsets<std::uint8_t, 50>>();
  EXPECT_TRUE(verdict.passed) << verdict.report;
}

struct Chatty : Offsets<std::uint8_t, 50> {
  static constexpr Shape shape{.capacity = 5,
                               .first = 50,
                               .links = Links::half_ring,
                               .ties = Ties::before,
                               .duplicates = Duplicates::refuse,
                               .tolerates = Misuse::null | Misuse::wrong_list,
                               .key_bits = 16,
                               .caller_nodes = true};
  bool init() { return true; }
  int remove(int, int node) { return node; }
  int bucket(int) { return 0; }
  int destructions() { return 0; }
  bool ensures(const Context&) { return true; }
};

struct ListlessPool {
  static constexpr Shape shape{.capacity = 2, .first = 1, .value_bits = 16};
  int alloc() { return 0; }
  int tail(int) { return 0; }
  int next(int) { return 0; }
  int free_null() { return 0; }
};

void expect_each_named(const std::vector<std::string>& assumptions, std::vector<std::string_view> names) {
  ASSERT_EQ(assumptions.size(), names.size()) << ::testing::PrintToString(assumptions);
  for (std::size_t index = 0; index < names.size(); ++index)
    EXPECT_TRUE(contains(assumptions[index], names[index]));
}

TEST(UnusedMembers, AreEachNamed) {
  expect_each_named(
      assumptions_of<Chatty>(),
      {"the result of init", "the result of remove", "bucket()", "destructions()", "shape.first",
       "shape.links", "shape.ties", "shape.duplicates", "shape.key_bits", "Misuse::wrong_list", "ensures()"});
  expect_each_named(assumptions_of<ListlessPool>(), {"tail()", "next()", "free_null()", "shape.value_bits"});
  expect_each_named(assumptions_of<Offsets<std::uint8_t, 50>>(), {});
}

// It should be a stack, and has no links to read.
struct Hidden {
  static constexpr Shape shape{.capacity = 3, .first = 1, .caller_nodes = true};
  void push_front(int, int, int node) { nodes.insert(node); }
  int pop_front(int) { return nodes.empty() ? 0 : nodes.extract(nodes.begin()).value(); }

  std::set<int> nodes;
};

TEST(Picture, NeverGivesTheModelAsWhatWasRead) {
  const Verdict verdict = listcheck::replay<Hidden>("push_front\npush_front\npop_front");
  EXPECT_TRUE(contains(words_of(verdict), "list 0 (from the model) before [2] [1] expected [1] The trace"));
}

TEST(NegativeSize, IsShownAsSuch) {
  const std::string words = words_of(stacks(Stacks::Quirk::counts_down));
  EXPECT_TRUE(contains(words, "expected 1, found -1"));
  EXPECT_TRUE(contains(words, "size=-1"));
  EXPECT_FALSE(contains(words, "at fault"));
}

TEST(NegativeSize, IsNotSeenInALargeUnsignedByte) {
  SubjectSpec subject{.native = true};
  subject.widths[static_cast<std::size_t>(Field::size)] = 1;
  subject.widths[static_cast<std::size_t>(Field::live_count)] = 8;
  EXPECT_EQ(number_text(subject, Field::size, 200), "200");
  EXPECT_EQ(number_text(subject, Field::live_count, ~Word{1}), "-2");
}

TEST(Doubt, NamesTheCorrectionThatMakesTheCodePass) {
  EXPECT_TRUE(contains(words_of(stacks(Stacks::Quirk::links_crossed)),
                       "pass if 'next' and 'prev' change places. So the adapter may be at fault"));
  EXPECT_TRUE(contains(words_of(stacks(Stacks::Quirk::status_code)), "the other way round for pop_front"));
}

TEST(Doubt, FallsOnUnsetMemoryWhereAFieldKeepsItsFill) {
  for (const Stacks::Quirk quirk : {Stacks::Quirk::unended, Stacks::Quirk::link_unset}) {
    const std::string words = words_of(stacks(quirk));
    EXPECT_TRUE(contains(words, "may be unset memory"));
    EXPECT_FALSE(contains(words, "at fault"));
  }
}

}  // namespace
}  // namespace listcheck::detail
