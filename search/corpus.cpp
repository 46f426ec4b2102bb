#include "search/corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <listcheck/detail/catalog.hpp>
#include <map>

#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestFolderName = 120;
constexpr std::string_view kUp = "_up";
// --corpus may name any folder, so the search for a descriptor's former folders is bounded.
constexpr std::size_t kMostFoldersSearched = 20'000;

std::string folder_name(std::string_view part) {
  std::string name(part.substr(0, kLongestFolderName));
  for (char& letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::isalnum(code) == 0 && code < 0x80 &&
        std::string_view("-_.+").find(letter) == std::string_view::npos)
      letter = '_';
  }
  if (name.empty() || name[0] == '.' || name[0] == '-') name.insert(name.begin(), '_');
  return name;
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error).lexically_normal();
  const fs::path trimmed = whole.has_filename() ? whole : whole.parent_path();
  const fs::path parent = fs::weakly_canonical(trimmed.parent_path(), error);
  return error ? trimmed : parent / trimmed.filename();
}

// The root holds everything, and so is no project's folder.
bool is_in_project(const fs::path& path, const fs::path& folder) {
  return folder != folder.root_path() && lies_within(path, folder);
}

// As the first release named every descriptor's folder. `path` has no extension.
fs::path released_name(const fs::path& path, const fs::path& home) {
  return is_in_project(path, home) ? path.lexically_relative(home)
                                   : path.parent_path().filename() / path.filename();
}

// Whether the folder of this name is that of another subject than `descriptor`.
bool is_anothers(const fs::path& name, const fs::path& descriptor, const fs::path& home) {
  const auto has_the_name = [&](const CatalogEntry& entry) { return entry.name == name; };
  if (std::any_of(catalog().begin(), catalog().end(), has_the_name)) return true;
  const auto is_another = [&](const fs::path& stem) {
    std::error_code absent;
    const fs::path file = stem.string() + descriptor.extension().string();
    return fs::exists(file, absent) && !fs::equivalent(file, descriptor, absent);
  };
  fs::path below = home;
  for (const fs::path& part : name) below /= part == kUp ? ".." : part;
  // Folders side by side that share a corpus elsewhere. A copy of a checkout has a corpus of its own.
  const fs::path folder = descriptor.parent_path(), beside = folder.parent_path() / name;
  return is_another(below) ||
         (!is_in_project(home, folder) && !is_in_project(home, beside.parent_path()) && is_another(beside));
}

std::vector<fs::path> folders_named(const fs::path& name, const fs::path& root) {
  std::vector<fs::path> folders{root};
  for (std::size_t next = 0; next < folders.size() && folders.size() < kMostFoldersSearched; ++next) {
    std::error_code error, vanished;
    for (fs::directory_iterator entry(folders[next], error), end; !error && entry != end;
         entry.increment(error)) {
      if (entry->is_directory(vanished) && !entry->is_symlink(vanished) &&
          !entry->path().filename().string().starts_with('.'))
        folders.push_back(entry->path());
    }
  }
  folders.erase(folders.begin());
  std::erase_if(folders, [&](const fs::path& folder) { return folder.filename() != name; });
  std::sort(folders.begin(), folders.end());
  return folders;
}

std::optional<std::string> text_of(const std::string& path) {
  try {
    return read_bytes(path, kLargestTraceFile);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

using SizedPaths = std::vector<std::pair<std::uintmax_t, std::string>>;

SizedPaths traces_in(const std::string& folder) {
  SizedPaths found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code vanished;
    if (lower_case(entry->path().extension().string()) == ".trace" && entry->is_regular_file(vanished))
      found.emplace_back(entry->file_size(vanished), entry->path());
  }
  // Taken for empty, it would let every saved failure pass. Other errors may go away, as on a shared disk.
  if (error == std::errc::permission_denied || error == std::errc::too_many_symbolic_link_levels)
    throw InputError(folder, "cannot read: " + error.message());
  return found;
}

}  // namespace

Corpus::Corpus(const std::string& root, std::string_view name, const SubjectSpec& subject)
    : subject_(subject) {
  fs::path folder = root;
  do {
    const std::string_view part = name.substr(0, name.find('/'));
    folder /= folder_name(part);
    name.remove_prefix(std::min(name.size(), part.size() + 1));
  } while (!name.empty());
  folder_ = folder;
}

// A checkout's name may be part of the folder's, and nothing in a corpus says whose a folder was. So every
// folder of the descriptor's name that is no other subject's is read: any trace is a fair test.
Corpus Corpus::of_descriptor(const std::string& root, const std::string& path, const SubjectSpec& subject) {
  const fs::path descriptor = resolved(path), home = resolved(root).parent_path();
  const Corpus released(root, released_name(fs::path(descriptor).replace_extension(), home).string(),
                        subject);
  std::error_code absent;
  const bool keeps_released =
      fs::exists(released.folder_, absent) &&
      !is_anothers(fs::path(released.folder_).lexically_relative(root), descriptor, home);
  Corpus corpus = keeps_released ? released : Corpus(root, corpus_name_of(path, root), subject);
  for (const fs::path& folder : folders_named(fs::path(corpus.folder_).filename(), root)) {
    if (folder == corpus.folder_) continue;
    if (folder == released.folder_ || !is_anothers(folder.lexically_relative(root), descriptor, home))
      corpus.former_folders_.push_back(folder);
  }
  return corpus;
}

std::vector<std::string> Corpus::files() const {
  SizedPaths found = traces_in(folder_);
  std::map<fs::path, std::string> by_name;
  for (const auto& file : found) by_name.emplace(fs::path(file.second).filename(), file.second);
  for (const std::string& folder : former_folders_) {
    for (auto& file : traces_in(folder)) {
      const auto [first, is_new] = by_name.emplace(fs::path(file.second).filename(), file.second);
      if (is_new || text_of(first->second) != text_of(file.second)) found.push_back(std::move(file));
    }
  }
  std::sort(found.begin(), found.end());
  std::vector<std::string> paths;
  for (auto& file : found) paths.push_back(std::move(file.second));
  return paths;
}

void Corpus::for_each(const std::function<bool(const std::string&, const Steps&)>& visit,
                      const std::function<void(const std::string&)>& complain) const {
  for (const std::string& path : files()) {
    Steps steps;
    try {
      steps = read_trace(path, subject_);
    } catch (const InputError& error) {
      if (const auto complaint = complaint_about(path, error)) complain(*complaint);
      continue;
    }
    if (!visit(path, steps)) return;
  }
}

std::string Corpus::save(std::span<const Step> steps, std::string_view label) const {
  const std::string text = format_trace(steps, subject_);
  const auto path_in = [&](const std::string& folder, std::uint64_t digest) {
    return fmt::format("{}/{}{}{:016x}.trace", folder, label, label.empty() ? "" : "-", digest);
  };
  // The other kinds are deleted once they have served.
  if (!label.empty() && label != kSpareLabel) {
    for (const std::string& folder : former_folders_) {
      if (std::string path = path_in(folder, digest_of(text)); text_of(path) == text) return path;
    }
  }
  // One that somebody has edited keeps its name.
  for (std::uint64_t digest = digest_of(text);; ++digest) {
    std::string path = path_in(folder_, digest);
    // A corpus that already holds the trace may be read-only, and another run may save it just now.
    if (save_new(path, text) || text_of(path) == text) return path;
  }
}

std::string Corpus::save_spare(std::span<const Step> steps) const {
  try {
    return save(steps, kSpareLabel);
  } catch (const SystemError&) {
    return "";
  }
}

std::optional<std::string> complaint_about(const std::string& path, const std::exception& error) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return std::nullopt;
  return std::string("skipped a damaged trace: ") + error.what();
}

std::string corpus_name_of(const std::string& descriptor, const std::string& root) {
  const fs::path path = resolved(descriptor).replace_extension();
  const fs::path home = resolved(root).parent_path();
  if (!is_in_project(home, path.parent_path())) return released_name(path, home);
  fs::path name;
  for (fs::path folder = home; folder != path.parent_path(); folder = folder.parent_path()) name /= kUp;
  return name / path.filename();
}

}  // namespace listcheck::detail
