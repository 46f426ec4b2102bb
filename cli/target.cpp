#include "cli/target.hpp"

#include <filesystem>
#include <listcheck/detail/catalog.hpp>

#include "cli/output/destination.hpp"
#include "cli/selection.hpp"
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

Target target_of(std::unique_ptr<Subject> subject, const Corpus& corpus, const Options& options) {
  Subject& held = *subject;
  return {std::move(subject), Sandbox(held, options.hang_seconds.value_or(kDefaultHangSeconds)), corpus};
}

Target find_target(const std::string& name, const Options& options) {
  std::error_code ignored;
  const bool is_file = lower_case(name).ends_with(".toml") || (std::filesystem::exists(name, ignored) &&
                                                               !std::filesystem::is_directory(name, ignored));
  const CatalogEntry* entry = find_entry(name, false);
  if (entry == nullptr && !is_file) entry = find_entry(name, true);
  if (entry != nullptr) {
    std::unique_ptr<Subject> subject = entry->make(entry->name);
    const Corpus corpus(options.corpus, entry->name, subject->spec());
    return target_of(std::move(subject), corpus, options);
  }
  if (!is_file) refuse(name);
  refuse_other_files(name);
  std::unique_ptr<Subject> subject = load_descriptor(name, name);
  const Corpus corpus = Corpus::of_descriptor(options.corpus, name, subject->spec());
  return target_of(std::move(subject), corpus, options);
}

}  // namespace

Target open_target(const std::string& name, const Options& options) {
  return std::move(open_targets({name}, options).front());
}

std::vector<Target> open_targets(const std::vector<std::string>& names, const Options& options) {
  std::vector<Target> targets;
  for (const std::string& name : names) targets.push_back(find_target(name, options));
  for (const CatalogEntry& entry : catalog()) {
    if (names.empty() && !entry.faulty) targets.push_back(find_target(entry.name, options));
  }
  if (targets.empty()) throw InputError("this program has no sound subject of its own; name one");
  select_operations(targets, options);
  check_destinations(options, targets);
  return targets;
}

// A descriptor's is named by its path from the corpus, and the other corpus may have been made here or beside
// another copy of the project.
std::vector<Corpus> sources_of(const Target& target, const Options& options) {
  const SubjectSpec& subject = target.spec();
  const auto own = std::filesystem::path(target.corpus.folder()).lexically_relative(options.corpus);
  std::vector<Corpus> sources;
  for (const std::string& root : options.sources) {
    sources.emplace_back(root, own.string(), subject);
    if (find_entry(subject.name, false) != nullptr) continue;
    sources.emplace_back(root, corpus_name_of(subject.name, options.corpus), subject);
    sources.push_back(Corpus::of_descriptor(root, subject.name, subject));
  }
  return sources;
}

}  // namespace listcheck::detail
