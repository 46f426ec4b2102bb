#include <gtest/gtest.h>

#include <map>

#include "machine/descriptor/descriptor.hpp"
#include "models/trace_text.hpp"
#include "search/prove/explore.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/machine/run/playing.hpp"

namespace listcheck::detail {
namespace {

class Bundled : public ::testing::Test {
  void SetUp() override {
    if (!load_bundled("hash/6502/small") || !load_bundled("hash/z80/small"))
      GTEST_SKIP() << "an assembler is missing";
  }
};

TEST_F(Bundled, SoundSubjectsPassAndFillTheirPools) {
  for (const AssembledSubject& assembled : assembled_subjects()) {
    if (assembled.faulty) continue;
    const auto subject = load_bundled(assembled.name);
    Checker checker(*subject);
    const Searched searched = search(checker, 20'000);
    EXPECT_TRUE(searched.played.broken.empty()) << assembled.name << ": " << searched.played.message;
    if (subject->spec().model == ModelKind::allocator) continue;
    EXPECT_EQ(searched.peak_live, subject->spec().capacity) << assembled.name;
  }
}

TEST_F(Bundled, EveryCycleLimitOfASmallBuildIsItsExactWorstCase) {
  for (const AssembledSubject& assembled : assembled_subjects()) {
    if (assembled.faulty || !assembled.name.ends_with("/small")) continue;
    const Descriptor descriptor = read_descriptor("subject.toml", files_of(assembled));
    // Its limits grow with the live blocks.
    if (descriptor.spec.model == ModelKind::allocator) continue;
    const auto subject = load_bundled(assembled.name);
    // A search is slowest for an id that is free or is none, and among keys that share their low byte.
    Alphabet alphabet{.values = {0xFF}, .keys = {0, 0x100, 0x200, 0x300, 0x400}};
    if (descriptor.spec.value_from_subject) alphabet.values.push_back(1);
    const Explored explored = explore(Sandbox(*subject), {.alphabet = alphabet});
    ASSERT_EQ(explored.end, Explored::End::exhausted) << assembled.name;
    for (std::size_t i = 0; i < descriptor.procedures.size(); ++i) {
      EXPECT_EQ(explored.cycles[i].most, descriptor.procedures[i].max_cycles.value().constant().value())
          << assembled.name << " " << descriptor.spec.operations[i].name;
    }
  }
}

TEST_F(Bundled, RecordingChangesNoOutcome) {
  for (const char* name : {"free-used/6502/small", "soa-roots/65c02/small", "hash/z80/small",
                           "free-used/z80n/small", "free-used/sm83/small"}) {
    const auto subject = load_bundled(name);
    Checker checker(*subject);
    const Searched plain = search(checker, 2'000);
    subject->record(true);
    const Searched recorded = search(checker, 2'000);
    EXPECT_TRUE(recorded.played.broken.empty()) << name << ": " << recorded.played.message;
    EXPECT_EQ(recorded.most_cycles, plain.most_cycles) << name;
  }
}

TEST_F(Bundled, TwoCheckersMayTakeTurnsOnOneSubject) {
  const auto subject = load_bundled("free-used/z80/small");
  Checker one(*subject), other(*subject), walker(*subject, Reading::walk);
  for (Checker* checker : {&one, &other, &walker, &one, &walker, &other}) {
    EXPECT_EQ(play(*checker, "a = push_back\npush_front\nremove node=a").message, "");
  }
}

TEST_F(Bundled, TheWalkThroughGivesThePublishedSlotsAndLinksOnEveryTarget) {
  using Links = std::map<Word, std::pair<Word, Word>>;  // a slot's next and prev
  struct Row {
    Word slot, first_root, second_root;
    Links changes;
  };
  const std::vector<Row> rows{
      {1, 1, 0, {{1, {0, 0}}}},
      {2, 2, 0, {{2, {1, 0}}, {1, {0, 2}}}},
      {3, 2, 3, {{3, {0, 0}}}},
      {4, 2, 4, {{4, {3, 0}}, {3, {0, 4}}}},
      {5, 5, 4, {{5, {2, 0}}, {2, {1, 5}}}},
      {6, 5, 6, {{6, {4, 0}}, {4, {3, 6}}}},
      {2, 5, 6, {{5, {1, 0}}, {1, {0, 5}}, {2, {0, 0}}}},
      {5, 1, 6, {{1, {0, 0}}, {5, {0, 0}}}},
      {1, 0, 6, {}},
  };
  for (const char* name : {"soa-roots/6502", "soa-roots/65c02", "soa-roots/z80"}) {
    const auto subject = load_bundled(name);
    const Steps steps = read_trace(WALK_THROUGH, subject->spec());
    ASSERT_EQ(steps.size(), rows.size());
    Checker checker(*subject);
    ASSERT_TRUE(checker.start().empty());
    Links links;
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      SCOPED_TRACE(std::string(name) + ", step " + std::to_string(i + 1));
      const StepVerdict verdict = checker.run(steps[i], i);
      ASSERT_TRUE(verdict.broken.empty() && verdict.skip == Skip::none);
      EXPECT_EQ(subject->handles().nodes[verdict.node], rows[i].slot);
      EXPECT_EQ(subject->read(Field::head, 0), rows[i].first_root);
      EXPECT_EQ(subject->read(Field::head, 1), rows[i].second_root);
      for (const auto& [slot, pair] : rows[i].changes) links[slot] = pair;
      for (const auto& [slot, pair] : links) {
        EXPECT_EQ(std::pair(subject->read(Field::next, slot - 1), subject->read(Field::prev, slot - 1)),
                  pair);
      }
    }
  }
}

TEST_F(Bundled, AnEndlessScanIsShownByItsTwoEnds) {
  const auto subject = load_bundled("soa-roots/65c02/spins-when-full");
  Checker checker(*subject);
  subject->record(true);
  const Played played = play(checker, "repeat 200 push_front");
  EXPECT_EQ(played.broken, PropertySet{Property::termination});
  EXPECT_EQ(played.length, 128U);
  EXPECT_TRUE(contains(played.message, "1,000,000 cycles"));
  EXPECT_TRUE(subject->culprit(Property::termination).value().label.starts_with("obj_add+"));
  const std::vector<Executed> path = subject->executed();
  ASSERT_EQ(path.size(), 201U);
  EXPECT_EQ(path[0].label, "obj_add");
  EXPECT_TRUE(contains(path[100].text, "instructions left out"));
}

TEST_F(Bundled, AWriteThroughNullNamesItsInstructionAndTheKeyThatAllowsIt) {
  const auto subject = load_bundled("free-used/z80/appends-to-empty");
  Checker checker(*subject);
  subject->record(true);
  const Played played = play(checker, "push_back");
  EXPECT_EQ(played.broken.first(), Property::stray_write);
  EXPECT_TRUE(contains(played.message, "to $0002"));
  EXPECT_TRUE(contains(played.message, "ignore_writes"));
  const Executed culprit = subject->culprit(Property::stray_write).value();
  EXPECT_TRUE(culprit.text.starts_with("ld ("));
  EXPECT_TRUE(contains(played.message, culprit.label));
  EXPECT_FALSE(subject->last_writer(Field::head, 0, {})) << "the write that never came";
  EXPECT_TRUE(contains(subject->place_of(Field::head, 0), "(used_first)"));
}

TEST_F(Bundled, AFieldKnowsItsLastWriterInInitAndInAnOperation) {
  const auto subject = load_bundled("soa-roots/6502");
  Checker checker(*subject);
  subject->record(true);
  play(checker, "");
  EXPECT_EQ(subject->last_writer(Field::prev, 0, {}).value().text, "sta obj_prev,x");
  play(checker, "repeat 2 push_front");
  const Executed writer = subject->last_writer(Field::prev, 0, {}).value();
  EXPECT_EQ(writer.text, "sta obj_prev,y");
  EXPECT_EQ(writer.writes, "obj_prev+1=$02");
  EXPECT_TRUE(writer.label.starts_with("obj_add+"));
  EXPECT_TRUE(contains(writer.registers, "y=$01"));
}

}  // namespace
}  // namespace listcheck::detail
