#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <set>

#include "support/errors.hpp"
#include "support/file_descriptor.hpp"

namespace listcheck::detail {
namespace {

constexpr int kMostLinks = 40;

// By device and inode.
std::set<std::pair<dev_t, ino_t>>& files_read() {
  static std::set<std::pair<dev_t, ino_t>> files;
  return files;
}

// The program and its shared libraries.
bool is_mapped(const std::string& path) {
  std::ifstream maps("/proc/self/maps");
  std::error_code gone;
  for (std::string line; std::getline(maps, line);) {
    const std::size_t name = line.find('/');
    if (name != std::string::npos && std::filesystem::equivalent(path, line.substr(name), gone)) return true;
  }
  return false;
}

[[noreturn]] void fail_to_save(const std::string& path, int error) {
  throw SystemError(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

std::filesystem::path made_folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) fail_to_save(path, error.value());
  return folder.empty() ? "." : folder;
}

// The file has no name until it is whole, so a kill leaves nothing behind. Not every file system can, and the
// name must be new.
bool write_then_name(const std::string& path, std::string_view content) {
  const FileDescriptor file(::open(made_folder_of(path).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  return file && file.write_all(content) && ::fsync(file.get()) == 0 &&
         ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file.get()).c_str(), AT_FDCWD, path.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
}

// The name is random because several machines may share the folder.
std::string write_beside(const std::string& path, std::string_view content) {
  std::random_device random;
  std::string temporary = made_folder_of(path) / fmt::format(".{:08x}{:08x}.tmp", random(), random());
  if (write_then_name(temporary, content)) return temporary;
  const FileDescriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) fail_to_save(path, errno);
  if (!file.write_all(content) || ::fsync(file.get()) != 0) {
    const int cause = errno;
    ::unlink(temporary.c_str());
    fail_to_save(path, cause);
  }
  return temporary;
}

// Even where nothing is there yet: a link is never replaced.
std::string end_of_links(const std::string& path) {
  std::filesystem::path end = path;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code no_link;
    const std::filesystem::path next = std::filesystem::read_symlink(end, no_link);
    if (no_link) return end;
    end = end.parent_path() / next;
  }
  fail_to_save(path, ELOOP);
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t limit) {
  const auto unreadable = [&] {
    return InputError(path, fmt::format("cannot read: {}", std::strerror(errno)));
  };
  const auto too_large = [&] {
    return InputError(path, limit % kMebibyte == 0
                                ? fmt::format("larger than the limit of {} MiB", limit / kMebibyte)
                                : fmt::format("larger than the limit of {} bytes", limit));
  };
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw unreadable();
  if (static_cast<std::size_t>(status.st_size) > limit && S_ISREG(status.st_mode)) throw too_large();

  if (S_ISREG(status.st_mode)) files_read().emplace(status.st_dev, status.st_ino);

  std::string bytes;
  char block[65536];
  while (bytes.size() <= limit) {
    const ssize_t count = ::read(file.get(), block, sizeof block);
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) throw unreadable();
    if (count > 0) bytes.append(block, static_cast<std::size_t>(count));
  }
  throw too_large();
}

bool was_read(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  return files_read().contains({status.st_dev, status.st_ino}) || is_mapped(path);
}

// A part at a time, since "new/../a" is "a" once the save has made the folder.
std::string final_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path rest = fs::absolute(path, error).relative_path(), whole = "/";
  for (int links = 0; !rest.empty();) {
    const fs::path part = *rest.begin();
    rest = std::accumulate(std::next(rest.begin()), rest.end(), fs::path(), std::divides());
    const fs::path link = fs::read_symlink(whole / part, error);
    if (part == "..") {
      whole = whole.parent_path();
    } else if (!error && ++links <= kMostLinks) {
      if (link.is_absolute()) whole = "/";
      rest = link.relative_path() / rest;
    } else if (part != ".") {
      whole /= part;
    }
  }
  return whole;
}

std::optional<int> own_stream_behind(const std::string& path) {
  struct stat named {};
  if (::lstat(path.c_str(), &named) != 0 || !S_ISLNK(named.st_mode) || ::stat(path.c_str(), &named) != 0)
    return std::nullopt;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat opened {};
    if (::fstat(stream, &opened) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
      return stream;
  }
  return std::nullopt;
}

void save_atomically(const std::string& path, std::string_view content) {
  // It may be redirected to a log, which must keep what it holds.
  if (const std::optional<int> stream = own_stream_behind(path)) {
    std::fflush(nullptr);
    const FileDescriptor copy(::dup(*stream));
    if (!copy || !copy.write_all(content)) fail_to_save(path, errno);
    return;
  }
  // Renaming over a device or a pipe would replace it.
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file || !file.write_all(content)) fail_to_save(path, errno);
    return;
  }
  if (::lstat(path.c_str(), &status) != 0 && write_then_name(path, content)) return;
  const std::string target = end_of_links(path);
  const std::string temporary = write_beside(target, content);
  if (::rename(temporary.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(temporary.c_str());
  fail_to_save(path, cause);
}

bool save_new(const std::string& path, std::string_view content) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) == 0) return false;
  if (write_then_name(path, content)) return true;
  const std::string temporary = write_beside(path, content);
  int cause = ::link(temporary.c_str(), path.c_str()) == 0 ? 0 : errno;
  // FAT and some network file systems have no hard links.
  if (cause != 0 && cause != EEXIST) cause = ::rename(temporary.c_str(), path.c_str()) == 0 ? 0 : errno;
  ::unlink(temporary.c_str());
  if (cause != 0 && cause != EEXIST) fail_to_save(path, cause);
  return cause == 0;
}

}  // namespace listcheck::detail
