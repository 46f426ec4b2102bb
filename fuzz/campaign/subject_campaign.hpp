#pragma once

#include "fuzz/campaign/campaign.hpp"
#include "fuzz/campaign/worker.hpp"
#include "fuzz/shared.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// The place of one job, which one worker after another takes.
struct WorkerProcess {
  SharedRunLog log = make_run_log();
  Shared<WorkerStatus> status;
  std::optional<Child> child;
  std::uint64_t cases = 0;  // that the worker may run
  bool has_short_limit = false;
  bool is_isolated = false;
};

// One subject's part in a campaign: starts its workers, and takes in what they find and how they end.
class SubjectCampaign {
 public:
  SubjectCampaign(const FuzzedSubject& fuzzed, const CampaignOptions& options, double started);

  // No trace can be run.
  bool cannot_run() const { return has_broken_down_ || faults_.breaks_at_init(); }
  bool has_work() const;
  // Its corpus has been run, and it has been searched for one whole turn.
  bool has_had_a_turn() const { return has_had_a_turn_; }

  void start(WorkerProcess& worker, double seconds);
  void listen(WorkerProcess& worker);
  // Takes in how the worker ended, and frees its place. One that has not ended is killed.
  void collect(WorkerProcess& worker);
  void merge();

  void add_to(CampaignTotals& totals) const;
  CampaignResult finish();

 private:
  void read_corpus(const Corpus& corpus);
  void judge_ending(WorkerProcess& worker, const Ending& ending);
  void consider(FailureReport report, std::uint64_t entry);
  void fail(const std::string& message);

  const FuzzedSubject& fuzzed_;
  const CampaignOptions& options_;
  const SubjectSpec& subject_;
  double started_;
  CampaignResult outcome_;
  WorkingCorpus working_;
  Faults faults_;
  Shared<Detours> detours_;
  Shared<Footprints> footprints_;
  Random seeds_;
  std::uint64_t cases_left_;  // that no worker has run or been promised
  std::uint32_t workers_ = 0;
  std::uint32_t failed_starts_ = 0;
  double read_at_ = 0;
  bool has_had_a_turn_ = false;
  bool has_broken_down_ = false;
  bool has_cut_a_trace_ = false;
};

}  // namespace listcheck::detail
