#include "machine/symbols/sources.hpp"

#include <algorithm>
#include <deque>
#include <span>

#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSourceLimit = 16 * kMebibyte;
constexpr std::size_t kMostEntriesListed = 5000;  // under one folder
constexpr int kFoldersUp = 2;                     // as from build/debug

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

// Windows ignores letter case, and SDCC writes `_` for a space or a hyphen.
std::string folded(const fs::path& name) {
  std::string text = lower_case(name.native());
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return text;
}

// How many parts two paths share at their ends.
std::size_t shared_ending(const fs::path& left, const fs::path& right) {
  std::size_t count = 0;
  for (auto a = left.end(), b = right.end();
       a != left.begin() && b != right.begin() && folded(*--a) == folded(*--b);)
    ++count;
  return count;
}

// Those that are likely to be within the project. What the two folders share counts only if it is `nearby`.
std::vector<fs::path> project_folders(const fs::path& descriptor, const fs::path& symbols,
                                      std::span<const fs::path> nearby) {
  fs::path common = symbols;
  while (!lies_within(descriptor, common) && common.has_relative_path()) common = common.parent_path();
  std::vector<fs::path> roots{descriptor, symbols};
  if (std::count(nearby.begin(), nearby.end(), common) != 0) roots.push_back(common);
  if (const fs::path here = resolved("."); lies_within(descriptor, here)) roots.push_back(here);
  roots.push_back(descriptor.parent_path() / "src");
  return roots;
}

// The right size counts most, and then how much of the path agrees. With neither the size nor the whole path,
// a file only does for one that was built elsewhere.
std::vector<fs::path> best_matches(std::span<const fs::path> files, const fs::path& written,
                                   std::uint64_t size, bool is_from_elsewhere) {
  const auto parts = static_cast<std::size_t>(std::distance(written.begin(), written.end()));
  std::vector<fs::path> best;
  std::pair<bool, std::size_t> best_merit{false, 0};
  for (const fs::path& file : files) {
    const std::size_t shared = shared_ending(file, written);
    if (shared == 0) continue;
    std::error_code ignored;
    const std::pair merit{size != 0 && fs::file_size(file, ignored) == size, shared};
    if (!merit.first && shared < parts && !is_from_elsewhere) continue;
    if (merit > best_merit) best.clear();
    best_merit = std::max(best_merit, merit);
    if (merit == best_merit) best.push_back(file);
  }
  return best;
}

// A checkout may have changed the line ends.
bool has_size(std::string_view bytes, std::uint64_t size) {
  const std::size_t bare = bytes.size() - std::count(bytes.begin(), bytes.end(), '\r');
  return size == bytes.size() || size == bare || size == bare + std::count(bytes.begin(), bytes.end(), '\n');
}

}  // namespace

// The nearest first, so that a large tree costs only its far corners.
const std::vector<fs::path>& Sources::files_under(const Path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  std::size_t listed = 0;
  for (std::deque<Path> pending{folder}; is_new && !pending.empty(); pending.pop_front()) {
    std::error_code error, ignored;
    for (fs::directory_iterator entry(pending.front(), error), end; entry != end; entry.increment(error)) {
      if (++listed > kMostEntriesListed) return listing->second;
      if (entry->path().filename().native().starts_with('.')) continue;
      if (entry->is_regular_file(ignored)) listing->second.push_back(entry->path());
      if (entry->is_directory(ignored) && !entry->is_symlink(ignored)) pending.push_back(entry->path());
    }
  }
  return listing->second;
}

// A tool's path is from wherever it ran, which no symbol file records; SDCC keeps only the file's name.
fs::path Sources::locate(const SourceLine& place) {
  std::string spelled(place.file);
  std::replace(spelled.begin(), spelled.end(), '\\', '/');
  if (spelled.find('\0') != std::string::npos || !is_file(place.symbol_file)) return {};
  const Path written = Path(spelled).lexically_normal();
  const Path symbols = resolved(place.symbol_file).parent_path();
  const Path descriptor = resolved(descriptor_).parent_path();

  std::vector<Path> folders{symbols, descriptor};
  for (int up = 0; up < 2 * kFoldersUp; ++up) folders.push_back(folders[up].parent_path());
  for (const Path& folder : folders) {
    if (is_file(folder / written)) return folder / written;
  }

  const bool is_from_elsewhere = written.is_absolute() || spelled.find(':') == 1 || spelled.starts_with("..");
  for (const Path& root : project_folders(descriptor, symbols, folders)) {
    const std::vector<Path> best =
        best_matches(files_under(root), written, place.file_size, is_from_elsewhere);
    // Of two that fit equally, either may be the wrong one.
    if (!best.empty()) return best.size() == 1 ? best.front() : Path();
  }
  return {};
}

const Sources::File& Sources::file_of(const SourceLine& place) {
  if (const auto known = files_.find(place.file); known != files_.end()) return known->second;
  File& file = files_[std::string(place.file)];
  const Path found = locate(place);
  if (found.empty()) return file;
  try {
    const std::string bytes = read_bytes(found, kSourceLimit), text = decode_text(bytes);
    for (std::string_view rest = text; !rest.empty();) file.lines.emplace_back(trim(take_line(rest)));
    file.is_stale = place.file_size != 0 && !has_size(bytes, place.file_size);
  } catch (const InputError&) {
    return file;  // as good as missing
  }
  const Path whole = resolved(found), here = resolved(".");
  file.path = lies_within(whole, here) ? whole.lexically_relative(here) : whole;
  return file;
}

bool Sources::has(const SourceLine& place) { return place.line <= file_of(place).lines.size(); }

SourceText Sources::text_of(const SourceLine& place) {
  const File& file = file_of(place);
  if (!has(place)) return {.file = std::string(place.file), .line = place.line, .is_stale = file.is_stale};
  return {
      .file = file.path, .line = place.line, .text = file.lines[place.line - 1], .is_stale = file.is_stale};
}

}  // namespace listcheck::detail
