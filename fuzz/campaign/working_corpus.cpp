#include "fuzz/campaign/working_corpus.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <tuple>

#include "fuzz/input.hpp"
#include "models/trace_text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kDigestDigits = 16;

void mark_spent(CorpusEntry& entry) { entry = {.state = CorpusEntry::State::spent}; }

}  // namespace

std::uint8_t size_class(std::size_t steps) {
  return static_cast<std::uint8_t>(std::bit_width(std::max<std::size_t>(steps, 8) - 1) / 2);
}

std::optional<std::string> label_of(const std::string& path) {
  const std::string stem = std::filesystem::path(path).stem();
  const std::size_t dash = stem.rfind('-');
  const std::string digest = dash == std::string::npos ? stem : stem.substr(dash + 1);
  if (digest.size() != kDigestDigits || digest.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  return dash == std::string::npos ? "" : stem.substr(0, dash);
}

std::vector<std::string> WorkingCorpus::read(const Corpus& source) {
  std::vector<std::string> paths = source.files();
  std::erase_if(paths, [&](const std::string& path) { return !seen_paths_.insert(path).second; });
  std::stable_partition(paths.begin(), paths.end(),
                        [](const std::string& path) { return label_of(path) != ""; });
  std::vector<std::string> complaints;
  for (const std::string& path : paths) {
    try {
      const std::string text = read_bytes(path, kLargestTraceFile);
      const Steps steps = parse_trace(text, path, subject_);
      const bool is_in_corpus =
          &source == &corpus_ && std::filesystem::path(path).parent_path() == corpus_.folder();
      // One that somebody has edited, if only to add a comment, is theirs.
      const bool is_removable =
          prunes_old_ && is_in_corpus && label_of(path) == "" && text == format_trace(steps, subject_);
      entries_.push_back({.input = encode_input(steps, subject_),
                          .size_class = size_class(steps.size()),
                          .path = path,
                          .is_in_corpus = is_in_corpus,
                          .is_removable = is_removable});
    } catch (const InputError& error) {
      if (std::optional<std::string> complaint = complaint_about(path, error))
        complaints.push_back(*complaint);
    }
  }
  return complaints;
}

void WorkingCorpus::add(std::string input, std::vector<Feature> features) {
  const std::optional<Steps> steps = decode_input(input, subject_);
  if (!steps || steps->empty()) return;
  entries_.push_back({.input = std::move(input), .size_class = size_class(steps->size())});
  measure(entries_.size() - 1, std::move(features));
}

void WorkingCorpus::measure(std::size_t index, std::vector<Feature> features) {
  if (index >= entries_.size() || entries_[index].state != CorpusEntry::State::unmeasured) return;
  std::erase_if(features, [](Feature feature) { return feature >= kFeatures; });
  count_.replayed += entries_[index].path.empty() ? 0 : 1;
  entries_[index].features = std::move(features);
  entries_[index].state = CorpusEntry::State::useful;
  has_changed_ = true;
}

void WorkingCorpus::set_aside(std::size_t index) {
  count_.replayed += entries_[index].state == CorpusEntry::State::unmeasured ? 1 : 0;
  mark_spent(entries_[index]);
}

bool WorkingCorpus::has_unmeasured() const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [](const CorpusEntry& entry) { return entry.state == CorpusEntry::State::unmeasured; });
}

std::vector<CorpusEntry*> WorkingCorpus::in_order() {
  std::vector<CorpusEntry*> order;
  for (CorpusEntry& entry : entries_) {
    if (entry.state == CorpusEntry::State::useful) order.push_back(&entry);
  }
  // The richest of a size class come first, which leaves fewer. Of two copies, the one on disk does.
  const auto rank = [](const CorpusEntry* each) {
    return std::tuple(each->size_class, ~each->features.size(), std::string_view(each->input),
                      !each->is_in_corpus, std::string_view(each->path));
  };
  std::sort(order.begin(), order.end(),
            [&](const CorpusEntry* left, const CorpusEntry* right) { return rank(left) < rank(right); });
  return order;
}

void WorkingCorpus::merge() {
  if (!has_changed_) return;
  has_changed_ = false;
  std::vector<bool> is_held(kFeatures), is_edge_held(kEdges);
  std::vector<CorpusEntry*> useful, redundant;
  count_.features = count_.edges = 0;
  for (CorpusEntry* entry : in_order()) {
    const std::size_t before = count_.features;
    for (const Feature feature : entry->features) {
      if (is_held[feature]) continue;
      is_held[feature] = true;
      ++count_.features;
      if (feature >= kFirstComparisonFeature || is_edge_held[feature / kFeaturesPerEdge]) continue;
      is_edge_held[feature / kFeaturesPerEdge] = true;
      ++count_.edges;
    }
    (count_.features != before ? useful : redundant).push_back(entry);
  }
  count_.useful = useful.size();
  // In this order, so that a kill in between loses nothing.
  for (CorpusEntry* entry : useful) save(*entry);
  for (CorpusEntry* entry : redundant) discard(*entry);
}

void WorkingCorpus::save(CorpusEntry& entry) {
  if (entry.is_in_corpus || !may_write_) return;
  may_write_ = false;
  entry.path = corpus_.save(steps_of(entry.input, subject_));
  may_write_ = true;
  seen_paths_.insert(entry.path);
  entry.is_in_corpus = entry.is_removable = entry.is_new = true;
  ++count_.added;
}

void WorkingCorpus::discard(CorpusEntry& entry) {
  std::error_code ignored;
  if (entry.is_removable && may_write_) {
    const bool was_there = std::filesystem::remove(entry.path, ignored);
    entry.is_new ? --count_.added : count_.removed += was_there ? 1 : 0;
  }
  mark_spent(entry);
}

}  // namespace listcheck::detail
