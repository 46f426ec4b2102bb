// A subject is read by its bytes only where that misses nothing that reading its fields would see.
#include <gtest/gtest.h>

#include "impls/free-used/adapter.hpp"
#include "props/native/memory_image.hpp"
#include "search/contain/sandbox.hpp"
#include "search/random_case.hpp"
#include "tests/helpers/surveyed.hpp"

namespace listcheck::detail {
namespace {

using free_used::Node;

// Too large to be compared in place, and not a whole number of batches.
constexpr int kLarge = 403;
constexpr int kSmall = 21;

template <class S>
struct Surveyed {
  EnumSet<Field> fields() const { return subject.sources->fields(); }
  bool is_an_image() const { return fits_an_image(subject.spec(), *subject.sources); }

  // Fills the pool, lets `damage` act behind the checker's back, and gives what the next step finds.
  PropertySet broken_after(const auto& damage) {
    Checker checker(subject);
    EXPECT_EQ(checker.start(), PropertySet{});
    std::uint32_t index = 0;
    while (index < S::shape.capacity) EXPECT_EQ(checker.run({}, index++).broken, PropertySet{});
    damage(subject.adapter());
    return checker.run({}, index).broken - PropertySet{Property::capacity};
  }

  bool holds_in_random_cases() {
    const SharedRunLog log = make_run_log();
    Runner runner(subject, sandbox.reading, *log);
    Generator generator(runner.checker());
    bool holds = true;
    for (std::uint64_t index = 0; index < 8; ++index)
      holds = holds && run_case(runner, generator, draw_plan(1, index));
    return holds;
  }

  Adapted<S> subject{"subject"};
  Sandbox sandbox{detail::surveyed(subject)};
};

template <int kNodes>
struct Masked : free_used::Adapter<kNodes> {
  static int value(Node* node) { return ~node->id & 0xFFFF; }
};

template <class S>
void expect_damage_to_any_node_to_show(bool is_an_image) {
  Surveyed<S> surveyed;
  EXPECT_EQ(surveyed.is_an_image(), is_an_image);
  EXPECT_TRUE(surveyed.fields().has(Field::value));
  for (int slot = 0; slot < static_cast<int>(S::shape.capacity);
       slot += slot < 8 || slot > kLarge - 20 ? 1 : 7) {
    EXPECT_EQ(surveyed.broken_after([slot](S& subject) { subject.handle(slot)->id ^= 0x100; }),
              PropertySet{Property::value});
    EXPECT_EQ(
        surveyed.broken_after([slot](S& subject) { subject.handle(slot)->prev = subject.handle(slot); }),
        PropertySet{Property::link_symmetry});
  }
  const auto change_padding = [](S& subject) {
    reinterpret_cast<std::uint8_t*>(subject.handle(9) + 1)[-1] ^= 1;
  };
  EXPECT_EQ(surveyed.broken_after(change_padding), PropertySet{});
}

TEST(Survey, LetsDamageShowInASmallImage) {
  expect_damage_to_any_node_to_show<free_used::Adapter<kSmall>>(true);
}

TEST(Survey, LetsDamageShowInALargeImage) {
  expect_damage_to_any_node_to_show<free_used::Adapter<kLarge>>(true);
}

TEST(Survey, LetsDamageShowInAFieldThatIsComputed) {
  expect_damage_to_any_node_to_show<Masked<kLarge>>(false);
}

struct Devious : free_used::Adapter<kSmall> {
  Node* prev(Node* node) const { return is_mirrored ? node->next : node->prev; }
  std::uint16_t value(Node* node) const { return node == &objects.nodes[7] ? seventh_id : node->id; }
  Node* next(Node* node) const { return node == cut ? nullptr : node->next; }

  bool is_mirrored = false;
  std::uint16_t seventh_id = 7;
  Node* cut = nullptr;
};

TEST(Survey, GivesNoSourceToAFieldThatReadsBeyondItsCell) {
  Surveyed<Devious> surveyed;
  EXPECT_EQ(surveyed.fields(),
            (EnumSet{Field::free_prev, Field::head, Field::tail, Field::free_head, Field::free_tail}));
  EXPECT_EQ(surveyed.broken_after([](Devious& subject) { subject.is_mirrored = true; }),
            PropertySet{Property::link_symmetry});
  EXPECT_EQ(surveyed.broken_after([](Devious& subject) { subject.seventh_id = 8; }),
            PropertySet{Property::value});
  EXPECT_TRUE(
      surveyed.broken_after([](Devious& subject) { subject.cut = subject.handle(5); }).has(Property::order));
}

struct Global : free_used::Adapter<kSmall> {
  static int value(Node* node) { return node->id + bias; }

  static inline int bias = 0;
};

TEST(Survey, LetsAFieldShowWhatItReadsFromAGlobalOfAProgramWithoutMarkers) {
  Adapted<Global> subject("subject");
  const Sandbox sandbox(subject);
  EXPECT_FALSE(subject.sources && subject.sources->fields().has(Field::value));
}

struct Counting : free_used::Adapter<kSmall> {
  int size(int) const {
    int count = 0;
    for (const Node* node = objects.used.first; node != nullptr; node = node->next) ++count;
    return count;
  }
};

TEST(Survey, GoesOnAfterAFieldThatWalksTheList) {
  Surveyed<Counting> surveyed;
  EXPECT_FALSE(surveyed.fields().has(Field::size));
  EXPECT_TRUE(surveyed.fields().has(Field::free_head));
  EXPECT_TRUE(surveyed.holds_in_random_cases());
}

// No experiment finds this dependence.
struct Secretive : free_used::Adapter<kSmall> {
  int value(Node* node) const { return password == 0x1234 ? 0 : node->id; }

  int password = 0;
};

TEST(Survey, IsHeldToTheWalkAtTheEndOfATraceAndThenDistrusted) {
  Surveyed<Secretive> surveyed;
  Checker checker(surveyed.subject);
  checker.start();
  for (std::uint32_t index = 0; index < 3; ++index) checker.run({}, index);
  surveyed.subject.adapter().password = 0x1234;
  EXPECT_EQ(checker.end(3), PropertySet{Property::value});
  EXPECT_TRUE(surveyed.subject.sources->doubts().has(Doubt::misleads));
  EXPECT_EQ(surveyed.broken_after([](Secretive& subject) { subject.password = 0x1234; }),
            PropertySet{Property::value});
}

// A pool of numbered nodes, in some storage. A free node's link has the bytes of a live one's value.
template <class Storage>
struct Shared {
  static constexpr Shape shape{.capacity = kSmall, .first = 1, .value_from_subject = true};

  void init() {
    for (int node = kSmall; node > 0; --node) free(node);
  }
  int alloc() {
    const int node = spare;
    if (node != 0) spare = std::exchange(storage.cells[node], 100 + node);
    return node;
  }
  void free(int node) { storage.cells[node] = std::exchange(spare, node); }

  int free_head() const { return spare; }
  int free_next(int node) const { return storage.cells[node]; }
  int value(int node) const { return storage.cells[node]; }

  Storage storage;
  int spare = 0;
};
struct Inline {
  std::uint8_t cells[kSmall + 1];
};
struct OnTheHeap {
  std::vector<std::uint8_t> cells = std::vector<std::uint8_t>(kSmall + 1);
};

template <class Storage>
void expect_shared_bytes_to_be_checked(bool is_an_image) {
  Surveyed<Shared<Storage>> surveyed;
  EXPECT_EQ(surveyed.fields(), (EnumSet{Field::value, Field::free_next, Field::free_head}));
  EXPECT_EQ(surveyed.is_an_image(), is_an_image);
  EXPECT_TRUE(surveyed.holds_in_random_cases());
  EXPECT_EQ(surveyed.subject.sources->doubts(), EnumSet{Doubt::has_unseen_writes});
  EXPECT_EQ(surveyed.broken_after([](Shared<Storage>& subject) { ++subject.storage.cells[3]; }),
            PropertySet{Property::value});
}

TEST(Survey, LetsAValueAndAFreeLinkTakeTurnsInOneByte) { expect_shared_bytes_to_be_checked<Inline>(true); }

TEST(Survey, FollowsAPointerToTheHeap) { expect_shared_bytes_to_be_checked<OnTheHeap>(false); }

// Its first kinds make the flag look like a plain byte.
struct Kinds {
  static constexpr Shape shape{.capacity = kSmall, .first = 1};

  int alloc() {
    const auto node = static_cast<int>(std::find(kinds + 1, std::end(kinds), 0) - kinds);
    if (node > kSmall) return 0;
    kinds[node] = node < 10 ? 1 : 7;
    return node;
  }
  void free(int node) { kinds[node] = 0; }
  bool used(int node) const { return kinds[node] != 0; }

  std::uint8_t kinds[kSmall + 1];
};

TEST(Survey, GivesUpAnImageThatASoundStateDoesNotMatch) {
  Surveyed<Kinds> surveyed;
  EXPECT_TRUE(surveyed.is_an_image());
  EXPECT_TRUE(surveyed.holds_in_random_cases());
  EXPECT_TRUE(surveyed.subject.sources->doubts().has(Doubt::is_not_plain));
  EXPECT_EQ(surveyed.broken_after([](Kinds& subject) { subject.kinds[15] = subject.kinds[16] = 0; }),
            PropertySet{Property::ownership});
}

struct KindsAsValues : Kinds {
  static constexpr Shape shape{.capacity = kSmall, .first = 1, .value_from_subject = true};

  int value(int node) const { return kinds[node]; }
};

TEST(Survey, MakesNoImageOfAByteWithTwoMeanings) { EXPECT_FALSE(Surveyed<KindsAsValues>().is_an_image()); }

}  // namespace
}  // namespace listcheck::detail
