// Faults that deleting steps does not bring to their shortest.
#include <gtest/gtest.h>

#include "impls/free-used/adapter.hpp"
#include "impls/hash/adapter.hpp"
#include "models/trace_text.hpp"
#include "search/shrink/attempts.hpp"
#include "search/shrink/shrink.hpp"
#include "tests/search/mishap.hpp"

namespace listcheck::detail {
namespace {

// Large enough for the shrinker to skim.
struct Queue : free_used::Adapter<300> {
  static inline std::function<bool(Queue&, free_used::Node*)> leaks;

  void remove(int, free_used::Node* node) {
    const bool is_lost = leaks(*this, node);
    objects.used.unlink(node);
    if (!is_lost) objects.free.append(node);
  }
};

// Large enough for a failing skim to be bisected. Taking node 4,000 damages the first.
struct Vast : free_used::Adapter<6000> {
  free_used::Node* push_back(int list, int value) {
    free_used::Node* node = Adapter::push_back(list, value);
    if (node != nullptr && node->id == 4000) head(0)->prev = node;
    return node;
  }
};

struct Map : hash::Adapter<100, 64> {
  static inline std::function<bool(hash::Object*)> miscounts_at_seventy;

  hash::Object* remove(std::uint32_t key) {
    if (find(key) == handle(70) && miscounts_at_seventy(handle(70))) ++table.count;
    return Adapter::remove(key);
  }
};

// The caller supplies the nodes, and number 90 keeps its mark.
struct Marks {
  static constexpr Shape shape{.capacity = 100, .null = 255, .caller_nodes = true};

  void init() {}
  void alloc(int node) { marks[node] = 1; }
  void free(int node) { marks[node] = node == 90 ? 1 : 0; }
  auto used(int node) const { return marks[node]; }

  std::array<std::uint8_t, 100> marks{};
};

// Clearing only raises an 8-bit epoch, so a bucket that lies untouched for 256 clears comes back to life.
struct Epochs {
  static constexpr Shape shape{.capacity = 64, .lists = 16, .first = 1};

  int insert(int key, int) {
    if (live == 64) return 0;
    links[++live] = static_cast<std::uint8_t>(head(bucket(key)));
    stamps[bucket(key)] = epoch;
    return heads[bucket(key)] = live;
  }
  void clear() { ++epoch, live = 0; }
  static int bucket(int key) { return key % 16; }
  int head(int list) const { return stamps[list] == epoch ? heads[list] : 0; }
  int next(int node) const { return links[node]; }

  std::array<std::uint8_t, 65> links{};
  std::array<std::uint8_t, 16> heads{}, stamps{};
  std::uint8_t epoch = 1, live = 0;
};

template <class Adapter>
Steps steps_of(std::string_view text) {
  return parse_trace(text, "trace", make_native<Adapter>("subject")->spec());
}

template <class Adapter>
void expect_shortest(std::size_t length) {
  for (const std::uint64_t seed : {1, 2}) {
    const Verdict verdict = listcheck::check<Adapter>("subject", {.seed = seed, .cases = 20'000});
    EXPECT_EQ(steps_of<Adapter>(verdict.trace).size(), length) << verdict.report;
  }
}

template <class Adapter>
std::size_t shrunk_length(std::string_view text, const ShrinkOptions& options = {}) {
  const std::unique_ptr<Subject> subject = make_native<Adapter>("subject");
  Sandbox sandbox(*subject);
  return shrink(sandbox, steps_of<Adapter>(text), options).value().steps.size();
}

TEST(DeepFaults, AnEpochThatWrapsTakesOneNodeAnd256Clears) { expect_shortest<Epochs>(257); }

TEST(DeepFaults, OfSeveralSlotsComeOutAtTheFirst) {
  Queue::leaks = [](Queue&, free_used::Node* node) { return node->id == 39 || node->id == 256; };
  EXPECT_EQ(shrunk_length<Queue>("repeat 256 push_back\na = push_back\nremove node=a"), 41U);
}

TEST(DeepFaults, OfTwoSlotsAPageApartComeOutAtTheNearestPair) {
  Queue::leaks = [](Queue& queue, free_used::Node* node) {
    return node != queue.tail(0) && (queue.tail(0)->id - node->id) % 32 == 0;
  };
  expect_shortest<Queue>(34);
}

TEST(DeepFaults, OfOneSlotInTheMiddleOfAChainComeOutAtTheirShortest) {
  Map::miscounts_at_seventy = [](hash::Object* node) {
    return node->prev != nullptr && node->next != nullptr;
  };
  expect_shortest<Map>(73);
}

TEST(DeepFaults, OfOneSlotAloneInItsBucketComeOutAtTheirShortest) {
  Map::miscounts_at_seventy = [](hash::Object* node) {
    return node->prev == nullptr && node->next == nullptr;
  };
  expect_shortest<Map>(72);
}

TEST(DeepFaults, OfOneSlotAloneInItsListAreFoundInTheFirstFewCases) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const auto fault = [](Mishap& subject, int list, int node) {
      if (node == 100 && subject.objects.root[list] == node && subject.objects.next[node] == 0)
        subject.spoil();
    };
    EXPECT_EQ(steps_of<Mishap>(check_mishap(fault, {.seed = seed, .cases = 12}).trace).size(), 101U);
  }
}

TEST(DeepFaults, OfOneSuppliedNodeNeedNoFill) {
  EXPECT_EQ(shrunk_length<Marks>("repeat 90 alloc\na = alloc\nfree node=a"), 2U);
}

TEST(DeepFaults, ChangeTheirSignatureForAShorterTraceOnlyWhenAllowed) {
  Mishap::on_remove = [](Mishap& subject, int, int) {
    if (subject.live() >= 6) subject.spoil();
    if (subject.live() == 5) std::abort();
  };
  const std::string_view trace = "repeat 9 push_front\nz = push_front\nremove node=z";
  EXPECT_EQ(shrunk_length<Mishap>(trace), 7U);
  EXPECT_EQ(shrunk_length<Mishap>(trace, {.takes_any_shorter = true}), 6U);
}

TEST(Skimming, IsTracedBackToTheAllocationAtFault) {
  const std::unique_ptr<Subject> subject = make_native<Vast>("vast");
  Sandbox sandbox(*subject);
  Replayer replayer(sandbox, 1);
  Attempts attempts(replayer, subject->spec(), replayer.run(steps_of<Vast>("find\nrepeat 4001 push_back")),
                    Keeps::signature);
  attempts.allow(100'000);
  EXPECT_TRUE(attempts.improves(steps_of<Vast>("repeat 6000 push_back")));
  EXPECT_EQ(attempts.length(), 4001U);
}

TEST(Skimming, SeesAFaultWhereAFullReplayDoesAndAccusesNothingElse) {
  Queue::leaks = [](Queue&, free_used::Node* node) { return node->id == 200; };
  const std::unique_ptr<Subject> subject = make_native<Queue>("queue");
  Sandbox sandbox(*subject);
  Replayer replayer(sandbox, 1);
  for (const int before : {199, 200, 201}) {
    const Steps steps = steps_of<Queue>("repeat " + std::to_string(before) +
                                        " push_front\na = push_back\nremove node=a\nrepeat 200 push_back");
    const Replayed& skimmed = replayer.skim(steps);
    EXPECT_EQ(skimmed.broken.has(Property::ownership), before == 200);
    EXPECT_EQ(skimmed.steps.size(), before == 200 ? 202 : steps.size());
  }
}

}  // namespace
}  // namespace listcheck::detail
