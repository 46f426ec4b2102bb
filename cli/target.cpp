#include "cli/target.hpp"

#include <filesystem>
#include <listcheck/detail/catalog.hpp>

#include "machine/load.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

const CatalogEntry* find_entry(const std::string& name, bool ignores_case) {
  const CatalogEntry* found = nullptr;
  for (const CatalogEntry& entry : catalog()) {
    if (ignores_case ? !same_ignoring_case(entry.name, name) : entry.name != name) continue;
    if (found != nullptr) throw InputError("two subjects are named " + in_quotes(name));
    found = &entry;
  }
  return found;
}

[[noreturn]] void refuse(const std::string& name) {
  std::vector<std::string> names;
  std::vector<std::string> within;
  for (const CatalogEntry& entry : catalog()) {
    names.push_back(entry.name);
    if (entry.name.starts_with(name + "/") && entry.name.find('/', name.size() + 1) == std::string::npos)
      within.push_back(entry.name);
  }
  const std::string guess =
      within.empty() ? did_you_mean(name, names) : "; did you mean " + join(within, ", ") + "?";
  throw InputError(in_quotes(name) + " is neither a subject nor a descriptor file" +
                   (guess.empty() ? "; 'list' names the subjects" : guess));
}

// The TOML reader could only say that these are not TOML.
void refuse_other_files(const std::string& name) {
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  if (extension == ".trace") throw InputError(name, "this is a trace; name the subject first");
  for (const std::string_view image : {".prg", ".bin", ".hex", ".ihx", ".gb", ".gbc", ".nex", ".tap"}) {
    if (extension == image)
      throw InputError(name, "this is a program; name its descriptor, which 'init' drafts");
  }
}

Target target_of(std::unique_ptr<Subject> subject, const std::string& folder, const Options& options) {
  Subject& held = *subject;
  return {std::move(subject), Sandbox(held, options.hang_seconds.value_or(kDefaultHangSeconds)),
          Corpus(options.corpus, folder, held.description())};
}

}  // namespace

Target open_target(const std::string& name, const Options& options) {
  std::error_code ignored;
  const bool is_file = lower_case(name).ends_with(".toml") || (std::filesystem::exists(name, ignored) &&
                                                               !std::filesystem::is_directory(name, ignored));
  const CatalogEntry* entry = find_entry(name, false);
  if (entry == nullptr && !is_file) entry = find_entry(name, true);
  if (entry != nullptr) return target_of(entry->make(entry->name), entry->name, options);
  if (!is_file) refuse(name);
  refuse_other_files(name);
  return target_of(load_descriptor(name, name), corpus_name_of(name, options.corpus), options);
}

std::vector<Target> open_targets(const std::vector<std::string>& names, const Options& options) {
  std::vector<Target> targets;
  for (const std::string& name : names) targets.push_back(open_target(name, options));
  if (!names.empty()) return targets;
  for (const CatalogEntry& entry : catalog()) {
    if (!entry.faulty) targets.push_back(open_target(entry.name, options));
  }
  if (targets.empty()) throw InputError("this program has no sound subject of its own; name one");
  return targets;
}

}  // namespace listcheck::detail
