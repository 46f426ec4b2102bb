#pragma once

#include <optional>
#include <set>

#include "fuzz/engine/feedback.hpp"
#include "search/corpus.hpp"

namespace listcheck::detail {

// Up to 8 steps, 32, 128 and so on. A trace is only better than another for being in a lower class.
std::uint8_t size_class(std::size_t steps);

struct CorpusEntry {
  enum class State : std::uint8_t { unmeasured, useful, spent };

  State state = State::unmeasured;
  std::string input;  // see fuzz/input.hpp
  std::uint8_t size_class = 0;
  std::vector<Feature> features;
  std::string path;           // where it was read or saved
  bool is_in_corpus = false;  // rather than in memory, or in a corpus that is being merged in
  bool is_removable = false;
  bool is_new = false;  // this run saved it
};

// A subject's traces during a campaign, and the files behind them.
//
// Traces have a fixed order, roughly by length. One is redundant when those before it have all its features.
// So the first holder of a feature is never redundant to anyone, and campaigns that share a folder cannot
// delete each other's reasons for deleting.
class WorkingCorpus {
 public:
  // Only the files that this run saved are ever deleted, unless `prunes_old`; then any that a campaign saved.
  WorkingCorpus(const Corpus& corpus, const SubjectSpec& subject, bool prunes_old)
      : corpus_(corpus), subject_(subject), prunes_old_(prunes_old) {}

  // Takes in the files that it has not seen, saved failures first. Gives a sentence for each damaged one.
  std::vector<std::string> read(const Corpus& source);
  void add(std::string input, std::vector<Feature> features);
  void measure(std::size_t index, std::vector<Feature> features);
  // It fails, so it stays on disk and is not run again.
  void set_aside(std::size_t index);

  // Saves the useful traces and deletes the redundant ones. Throws SystemError, and from then on leaves the
  // disk alone.
  void merge();

  // An index stays good.
  const std::vector<CorpusEntry>& entries() const { return entries_; }
  bool has_unmeasured() const;

  // As of the last merge.
  struct Count {
    std::size_t features = 0, edges = 0, useful = 0, added = 0, removed = 0;
    std::size_t replayed = 0;  // files that were run
  };
  const Count& count() const { return count_; }

 private:
  std::vector<CorpusEntry*> in_order();
  void save(CorpusEntry& entry);
  void discard(CorpusEntry& entry);

  const Corpus& corpus_;
  const SubjectSpec& subject_;
  bool prunes_old_;
  bool has_changed_ = false;
  bool may_write_ = true;
  std::vector<CorpusEntry> entries_;
  std::set<std::string> seen_paths_;
  Count count_;
};

// What comes before the digest in the name that Corpus::save gave a file: "" or "root". Nothing for any other
// name.
std::optional<std::string> label_of(const std::string& path);

}  // namespace listcheck::detail
