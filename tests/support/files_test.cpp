#include "support/files.hpp"

#include "support/errors.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"

namespace listcheck::detail {
namespace {

TEST(Files, SavingMakesFoldersAndLeavesNothingElse) {
  const Scratch scratch;
  save_atomically(scratch.path("a/b"), "old");
  save_atomically(scratch.path("a/b"), "new");
  EXPECT_EQ(read_bytes(scratch.path("a/b"), 3), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("a")), {}), 1);
}

TEST(Files, SavingANewFileNeverOverwrites) {
  const Scratch scratch;
  EXPECT_TRUE(save_new(scratch.path("a"), "old"));
  EXPECT_FALSE(save_new(scratch.path("a"), "new"));
  EXPECT_EQ(read_bytes(scratch.path("a"), 3), "old");
}

TEST(Files, AFailedSaveNamesTheFile) {
  const Scratch scratch;
  const std::string path = scratch.write("file", "") + "/below";
  EXPECT_TRUE(contains(error_of<SystemError>([&] { save_atomically(path, ""); }), path));
}

TEST(Files, ReadingStopsAtTheLimit) {
  EXPECT_EQ(error_of<InputError>([] { read_bytes("/dev/zero", kMebibyte); }),
            "/dev/zero: larger than the limit of 1 MiB");
}

}  // namespace
}  // namespace listcheck::detail
