#include "search/corpus.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "support/errors.hpp"
#include "tests/helpers/operations.hpp"
#include "tests/helpers/scratch.hpp"

namespace listcheck::detail {
namespace {

const SubjectSpec kPool = with_operations({.model = ModelKind::pool, .capacity = 4}, {{"alloc", "alloc"}});

TEST(Corpus, NamesAFileByItsContentInEveryRelease) {
  const Scratch scratch;
  const Corpus corpus(scratch.root(), "a/b", kPool);
  EXPECT_EQ(corpus.save(Steps(129), "capacity"), scratch.path("a/b/capacity-9c5fbbc646a33cf9.trace"));
  corpus.save(Steps(129), "capacity");
  EXPECT_EQ(corpus.files().size(), 1U);
}

TEST(Corpus, StaysInsideItsRootWhateverTheSubjectIsCalled) {
  EXPECT_EQ(Corpus("corpus", "/../x y/$(z)", kPool).folder(), "corpus/_/_../x_y/__z_");
}

TEST(Corpus, LeavesTheFoldersWithinItToOtherSubjects) {
  const Scratch scratch;
  scratch.write("a/small/one.trace", "alloc");
  const std::string own = scratch.write("a/TWO.TRACE", "alloc");
  EXPECT_EQ(Corpus(scratch.root(), "a", kPool).files(), std::vector{own});
}

TEST(Corpus, IsEmptyWhenAbsentButNotWhenUnreadable) {
  const Scratch scratch;
  const Corpus corpus(scratch.root(), "a", kPool);
  EXPECT_TRUE(corpus.files().empty());
  std::filesystem::create_symlink("a", scratch.path("a"));
  EXPECT_THROW(corpus.files(), InputError);
}

TEST(Corpus, GivesADescriptorOneFolderHoweverItsPathIsSpelled) {
  const Scratch scratch;
  const std::string root = scratch.path("game/corpus/");
  EXPECT_EQ(corpus_name_of(scratch.path("game/src/list.toml"), root), "src/list");
  EXPECT_EQ(corpus_name_of(scratch.path("game/other/../src/./list.toml"), root), "src/list");
  EXPECT_EQ(corpus_name_of(scratch.path("far/away/list.toml"), root), "away/list");
}

}  // namespace
}  // namespace listcheck::detail
