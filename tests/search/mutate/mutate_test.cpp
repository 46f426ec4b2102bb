#include "search/mutate/mutate.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

Mutation mutation_of(const TinyPool& pool, unsigned jobs = 1) {
  const std::unique_ptr<Subject> subject = pool.load();
  Sandbox sandbox(*subject);
  return mutate(sandbox, {{{.seed = 1, .cases = 10, .jobs = jobs}}});
}

const MutantStatus& status_of(const Mutation& mutation, std::uint16_t address, std::string_view altered) {
  for (std::size_t at = 0; at < mutation.statuses.size(); ++at) {
    const Mutant& mutant = mutation.list.mutants[at];
    if (mutant.address == address && mutant.altered.starts_with(altered)) return mutation.statuses[at];
  }
  throw std::out_of_range("no such mutant");
}

TEST(Mutate, AltersTheInstructionsThatRanAndNoOthers) {
  const Mutation mutation = mutation_of({});
  std::set<std::uint16_t> addresses;
  for (const Mutant& mutant : mutation.list.mutants) addresses.insert(mutant.address);
  EXPECT_EQ(mutation.list.instructions, 19U);
  EXPECT_EQ(addresses.size(), 19U);
  EXPECT_EQ(*addresses.rbegin(), 0x801D);
  EXPECT_EQ(mutation.tried(), mutation.list.mutants.size());
  EXPECT_EQ(status_of(mutation, 0x800F, "inc").killed_by, Property::ownership);
  EXPECT_TRUE(status_of(mutation, 0x8015, "clc").killed_by.has_value());
}

TEST(Mutate, AMutantSurvivesUntilTheDescriptorMentionsWhatItBreaks) {
  const TinyPool loose{.alloc = "masked_take"};
  const TinyPool strict{.alloc = "masked_take", .more_of_alloc = "ensures = \"!(p & 4)\""};
  EXPECT_TRUE(status_of(mutation_of(loose), 0x8022, "sei").survived());
  EXPECT_EQ(status_of(mutation_of(strict), 0x8022, "sei").killed_by, Property::assertion);
}

TEST(Mutate, KillsTheSameMutantsAtAnyNumberOfJobs) {
  const Mutation alone = mutation_of({}), shared = mutation_of({}, 3);
  ASSERT_EQ(alone.statuses.size(), shared.statuses.size());
  for (std::size_t at = 0; at < alone.statuses.size(); ++at)
    EXPECT_EQ(alone.statuses[at].killed_by, shared.statuses[at].killed_by);
}

TEST(Mutate, MakesNoMutantsOfASubjectThatFails) {
  const Mutation mutation = mutation_of({.free = "give_unless_full"});
  EXPECT_EQ(mutation.result.status(), Status::fail);
  EXPECT_TRUE(mutation.list.mutants.empty());
}

}  // namespace
}  // namespace listcheck::detail
