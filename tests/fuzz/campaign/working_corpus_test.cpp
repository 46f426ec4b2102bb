#include "fuzz/campaign/working_corpus.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/input.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/helpers/tiny_pool.hpp"

namespace listcheck::detail {
namespace {

class WorkingCorpusTest : public ::testing::Test {
 protected:
  Steps allocations(std::size_t count) const { return Steps(count, plain_step(spec_, 0)); }
  std::string input(std::size_t count) const { return encode_input(allocations(count), spec_); }

  // Gives every file the same feature, so that all but the shortest are redundant.
  void merge_files(bool prunes_old) {
    WorkingCorpus working(corpus_, spec_, prunes_old);
    EXPECT_TRUE(working.read(corpus_).empty());
    for (std::size_t index = 0; index < working.entries().size(); ++index) working.measure(index, {1});
    working.merge();
  }

  Scratch scratch_;
  const std::unique_ptr<Subject> subject_ = TinyPool{}.load();
  const SubjectSpec& spec_ = subject_->spec();
  const Corpus corpus_{scratch_.root(), "pool", spec_};
};

TEST_F(WorkingCorpusTest, SavesOnlyTracesWithAFeatureThatNoShorterOneHas) {
  WorkingCorpus working(corpus_, spec_, false);
  working.add(input(40), {1, 2});
  working.add(input(2), {1, 2});
  working.add(input(200), {2, 3});
  working.merge();
  EXPECT_EQ(working.count().features, 3U);
  EXPECT_EQ(corpus_.files(), (std::vector{working.entries()[1].path, working.entries()[2].path}));
}

TEST_F(WorkingCorpusTest, DeletesItsOwnFileOnceAShorterTraceDoesAsMuch) {
  WorkingCorpus working(corpus_, spec_, false);
  working.add(input(40), {1});
  working.merge();
  const std::string first = corpus_.files().at(0);
  working.add(input(2), {1});
  working.merge();
  EXPECT_FALSE(std::filesystem::exists(first));
  EXPECT_EQ(working.count().added, 1U);
  EXPECT_EQ(working.count().removed, 0U);
}

TEST_F(WorkingCorpusTest, PrunesOldFilesOnlyWhenAskedAndNeverAFailureOrAUsersOwn) {
  corpus_.save(allocations(1));
  const std::string redundant = corpus_.save(allocations(40));
  corpus_.save(allocations(41), "ownership");
  scratch_.write("pool/mine.trace", "repeat 42 alloc\n");
  scratch_.write("pool/0123456789abcdef.trace", "# edited\nrepeat 43 alloc\n");
  merge_files(false);
  EXPECT_EQ(corpus_.files().size(), 5U);
  merge_files(true);
  EXPECT_EQ(corpus_.files().size(), 4U);
  EXPECT_FALSE(std::filesystem::exists(redundant));
}

TEST_F(WorkingCorpusTest, ComplainsOfADamagedFileOnceAndLeavesIt) {
  const std::string damaged = scratch_.write("pool/0123456789abcdef.trace", "no such step\n");
  WorkingCorpus working(corpus_, spec_, true);
  EXPECT_EQ(working.read(corpus_).size(), 1U);
  EXPECT_TRUE(working.read(corpus_).empty());
  working.add(input(1), {1});
  working.merge();
  EXPECT_TRUE(std::filesystem::exists(damaged));
}

}  // namespace
}  // namespace listcheck::detail
