#include "search/corpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestFolderName = 120;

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

// FNV-1a, because the name must be the same on every platform and in every release.
std::uint64_t digest_of(std::string_view text) {
  std::uint64_t digest = 0xCBF29CE484222325;
  for (const char letter : text) digest = (digest ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return digest;
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error).lexically_normal();
  const fs::path trimmed = whole.has_filename() ? whole : whole.parent_path();
  const fs::path parent = fs::weakly_canonical(trimmed.parent_path(), error);
  return error ? trimmed : parent / trimmed.filename();
}

}  // namespace

Corpus::Corpus(const std::string& root, std::string_view name, const Description& subject)
    : subject_(subject) {
  fs::path folder = root;
  do {
    const std::string_view part = name.substr(0, name.find('/'));
    folder /= folder_name(part);
    name.remove_prefix(std::min(name.size(), part.size() + 1));
  } while (!name.empty());
  folder_ = folder;
}

std::vector<std::string> Corpus::files() const {
  std::vector<std::pair<std::uintmax_t, std::string>> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code vanished;
    if (lower_case(entry->path().extension().string()) == ".trace" && entry->is_regular_file(vanished))
      found.emplace_back(entry->file_size(vanished), entry->path());
  }
  // Taken for empty, it would let every saved failure pass. Other errors may go away, as on a shared disk.
  if (error == std::errc::permission_denied || error == std::errc::too_many_symbolic_link_levels)
    throw InputError(folder_, "cannot read: " + error.message());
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
  const std::string path =
      fmt::format("{}/{}{}{:016x}.trace", folder_, label, label.empty() ? "" : "-", digest_of(text));
  try {
    // A corpus that already holds the trace may be read-only.
    if (read_bytes(path, text.size()) == text) return path;
  } catch (const InputError&) {
  }
  save_atomically(path, text);
  return path;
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
  const fs::path relative = path.lexically_relative(home);
  const bool is_within = home != home.root_path() && !relative.empty() && *relative.begin() != "..";
  return is_within ? relative : path.parent_path().filename() / path.filename();
}

}  // namespace listcheck::detail
