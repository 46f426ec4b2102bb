#include "fuzz/engine/mutator.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "fuzz/input.hpp"
#include "models/trace_text.hpp"
#include "search/contain/run_log.hpp"
#include "tests/helpers/operations.hpp"

namespace listcheck::detail {
namespace {

SubjectSpec subject_of(ModelKind model, FreeKind free = FreeKind::unknown) {
  SubjectSpec subject{.name = "subject", .model = model, .capacity = 12, .free = free};
  subject.lists = model == ModelKind::pool ? 1 : 3;
  subject.value_bits = subject.key_bits = 24;
  subject.takes_noise = true;
  subject = with_every_operation(subject);
  for (Operation& operation : subject.operations) {
    if (operation.name == "remove" && model == ModelKind::lists)
      operation.tolerates = Misuse::free_node | Misuse::wrong_list;
    if (operation.takes(ParameterKind::new_node)) operation.tolerates = Misuse::live_node;
  }
  return subject;
}

const SubjectSpec kLists = subject_of(ModelKind::lists);
const SubjectSpec kSubjects[] = {kLists, subject_of(ModelKind::lists, FreeKind::caller),
                                 subject_of(ModelKind::pool), subject_of(ModelKind::map)};

Steps parsed(std::string_view text) { return parse_trace(text, "", kLists); }

void expect_to_be_a_trace(const Steps& steps, const SubjectSpec& subject) {
  for (std::size_t index = 0; index < steps.size(); ++index)
    ASSERT_TRUE(is_well_formed(steps[index], index, subject));
  ASSERT_EQ(parse_trace(format_trace(steps, subject), "", subject), steps);
  ASSERT_EQ(decode_input(encode_input(steps, subject), subject), steps);
}

TEST(Mutator, WhateverItMakesCanBeRunSavedAndReadAgain) {
  const Mismatch mismatches[] = {{0, 0x1234, 2}, {~Word{0}, 7, 1000}};
  for (const SubjectSpec& subject : kSubjects) {
    Mutator mutator(subject);
    Steps steps, other;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      seed % 8 == 0 ? mutator.splice(steps, other, seed) : mutator.mutate(steps, seed, mismatches);
      ASSERT_LE(steps.size(), longest_input_steps(subject));
      steps = decode_input(encode_input(steps, subject), subject).value();
      expect_to_be_a_trace(steps, subject);
      if (seed % 40 == 39) other = std::exchange(steps, {});
    }
  }
}

TEST(Mutator, AnInsertionLeavesOtherStepsNamingTheSameNodes) {
  Mutator mutator(kLists);
  for (int round = 0; round < 100; ++round) {
    Steps steps = parsed("a = push_front noise=70000\nremove node=a noise=70001");
    mutator.insert(steps);
    ASSERT_GT(steps.size(), 2U);
    const auto removal =
        std::find_if(steps.begin(), steps.end(), [](Step step) { return step.noise == 70001; });
    EXPECT_EQ(steps.at((*removal)[Variable::node]).noise, 70000U);
  }
}

TEST(Mutator, FillsToCapacity) {
  for (const SubjectSpec& subject : kSubjects) {
    Mutator mutator(subject);
    Sketch sketch(subject);
    for (int round = 0; round < 20; ++round) {
      Steps steps;
      mutator.fill_to_capacity(steps);
      sketch.start(steps);
      EXPECT_GE(sketch.pool().live(), subject.capacity - 1);
    }
  }
}

TEST(Mutator, GivesAByteThatLostAComparisonTheOtherOperand) {
  Mutator mutator(kLists);
  int satisfied = 0;
  for (int round = 0; round < 100; ++round) {
    Steps steps = parsed("push_front value=$112233\npush_front value=1");
    mutator.satisfy(steps, {0x22, 0xAB, 1});
    satisfied += steps == parsed("push_front value=$11AB33\npush_front value=1") ? 1 : 0;
  }
  EXPECT_GT(satisfied, 75);
}

TEST(Input, DamagedBytesGiveATraceOrNothing) {
  Random random(1);
  for (const SubjectSpec& subject : kSubjects) {
    Steps steps;
    Mutator(subject).fill_to_capacity(steps);
    int decoded = 0;
    for (int round = 0; round < 300; ++round) {
      std::string bytes = encode_input(steps, subject);
      for (int hits = 0; hits < 2; ++hits)
        bytes[random.below(bytes.size())] = static_cast<char>(random.below(48));
      const std::optional<Steps> damaged = decode_input(bytes, subject);
      if (damaged) expect_to_be_a_trace(*damaged, subject);
      decoded += damaged ? 1 : 0;
    }
    EXPECT_GT(decoded, 0);
  }
}

TEST(Input, ALimitCutsBetweenSteps) {
  const Steps steps = parsed("repeat 9 push_back list=1 value=$123456");
  const std::string bytes = encode_input(steps, kLists, 20);
  EXPECT_LE(bytes.size(), 20U);
  EXPECT_EQ(decode_input(bytes, kLists), Steps(2, steps[0]));
}

}  // namespace
}  // namespace listcheck::detail
