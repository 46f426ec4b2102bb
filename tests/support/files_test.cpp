#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "support/errors.hpp"
#include "support/file_descriptor.hpp"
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

TEST(Files, SavingThroughALinkKeepsTheLink) {
  const Scratch scratch;
  std::filesystem::create_symlink("real", scratch.path("link"));
  for (const char* content : {"old", "new"}) {
    save_atomically(scratch.path("link"), content);
    EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("link")));
    EXPECT_EQ(read_bytes(scratch.path("real"), 3), content);
  }
}

TEST(Files, SavingToARedirectedStreamAddsToItsLog) {
  const Scratch scratch;
  const std::string log = scratch.write("log", "before ");
  std::filesystem::create_symlink("/proc/self/fd/2", scratch.path("stderr"));
  const FileDescriptor usual(::dup(STDERR_FILENO)), redirected(::open(log.c_str(), O_WRONLY | O_APPEND));
  ::dup2(redirected.get(), STDERR_FILENO);
  for (const char* content : {"one ", "two"}) save_atomically(scratch.path("stderr"), content);
  ::dup2(usual.get(), STDERR_FILENO);
  EXPECT_EQ(read_bytes(log, 100), "before one two");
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
