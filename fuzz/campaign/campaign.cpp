#include "fuzz/campaign/campaign.hpp"

#include <deque>
#include <limits>
#include <utility>

#include "fuzz/campaign/subject_campaign.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// Workers learn of each other's finds when a turn begins, so turns start short and grow.
constexpr double kShortestTurn = 0.1;
constexpr double kFirstTurn = 1;
constexpr double kLongestTurn = 30;
constexpr double kSecondsBetweenMerges = 1;
// A worker that shows no sign of life for this long, outside any trace, has been broken by its subject.
constexpr double kStuckSeconds = 120;
// After an interrupt, the workers have this long to stop by themselves.
constexpr double kSecondsToStop = 2;
constexpr double kForever = std::numeric_limits<double>::infinity();

class Campaign {
 public:
  Campaign(std::span<const FuzzedSubject> subjects, const CampaignOptions& options)
      : options_(options), jobs_(options.jobs), used_(subjects.size()) {
    for (const FuzzedSubject& fuzzed : subjects) campaigns_.emplace_back(fuzzed, options, started_);
  }

  std::vector<CampaignResult> run() {
    while (!is_interrupted()) {
      start_workers();
      if (!wait_for_workers()) break;
      poll_all();
      if (now() - merged_at_ >= kSecondsBetweenMerges) merge();
      if (options_.on_progress) options_.on_progress(totals());
    }
    drain_workers();
    std::vector<CampaignResult> results;
    for (SubjectCampaign& campaign : campaigns_) results.push_back(campaign.finish());
    return results;
  }

 private:
  struct Job {
    WorkerProcess worker;
    std::size_t campaign = 0;
    double began = 0, booked = 0;
    std::uint64_t traces = 0;
    double polled_at = 0, idle = 0;
  };

  double seconds_left() const { return options_.seconds.value_or(kForever) - (now() - started_); }

  // The one that has had least time. Once time is up, only one that has had no turn.
  std::optional<std::size_t> next_campaign() const {
    std::optional<std::size_t> next;
    for (std::size_t count = 0; count < campaigns_.size(); ++count) {
      const std::size_t index = (count + std::size_t{options_.shard} * jobs_.size()) % campaigns_.size();
      const auto is_at_it = [&](const Job& job) { return job.worker.child && job.campaign == index; };
      const bool is_due = seconds_left() > 0 || (!campaigns_[index].has_had_a_turn() &&
                                                 std::none_of(jobs_.begin(), jobs_.end(), is_at_it));
      if (is_due && campaigns_[index].has_work() && (!next || used_[index] < used_[*next])) next = index;
    }
    return next;
  }

  double turn_seconds() const {
    if (!options_.seconds) return kForever;
    const double share =
        std::min(1.0, static_cast<double>(jobs_.size()) / static_cast<double>(campaigns_.size()));
    const double grown = std::clamp((now() - started_) * share / 2, kFirstTurn, kLongestTurn);
    return std::max(std::min(grown, *options_.seconds * share / 2), kShortestTurn);
  }

  void start_workers() {
    for (Job& job : jobs_) {
      if (const auto next = job.worker.child ? std::nullopt : next_campaign()) {
        job.campaign = *next;
        job.began = job.polled_at = now();
        job.idle = 0;
        job.booked = std::min(turn_seconds(), kLongestTurn);
        used_[job.campaign] += job.booked;
        campaigns_[job.campaign].start(job.worker, turn_seconds());
      }
    }
  }

  // Waits a little for a message. Says whether there is any worker.
  bool wait_for_workers() {
    std::vector<Child*> busy;
    for (Job& job : jobs_) {
      if (!job.worker.child) continue;
      busy.push_back(&*job.worker.child);
      // The watchdog is for the subject's calls, not for libFuzzer's own work.
      RunLog& log = *job.worker.log;
      if (job.worker.status->is_in_trace == 0) log.pulse = log.pulse + 1;
    }
    if (!busy.empty()) Child::wait_for_any(busy);
    return !busy.empty();
  }

  // What they found while a failure was being shrunk has not been read yet.
  void drain_workers() {
    for (Job& job : jobs_) {
      if (job.worker.child) job.worker.log->must_stop = true;
    }
    for (double waited = 0; waited < kSecondsToStop;) {
      const double began = now();
      if (!wait_for_workers()) return;
      waited += now() - began;
      poll_all();
    }
    for (Job& job : jobs_) {
      if (job.worker.child) collect(job);
    }
  }

  void poll_all() {
    for (Job& job : jobs_) {
      if (job.worker.child) poll(job);
    }
  }

  void poll(Job& job) {
    SubjectCampaign& campaign = campaigns_[job.campaign];
    campaign.listen(job.worker);
    // It stops by itself, so that a call that is hanging just now is still caught.
    if ((seconds_left() <= 0 && campaign.has_had_a_turn()) || campaign.cannot_run())
      job.worker.log->must_stop = true;

    const std::uint64_t traces = load_relaxed(job.worker.log->tally.traces);
    const bool has_progressed =
        std::exchange(job.traces, traces) != traces || job.worker.status->is_in_trace != 0;
    // At most a second: it may have been waiting for us, while we shrank a failure or were stopped.
    job.idle = has_progressed ? 0 : job.idle + std::min(now() - job.polled_at, 1.0);
    job.polled_at = now();
    if (job.worker.child->ending() || job.idle > kStuckSeconds) collect(job);
  }

  void collect(Job& job) {
    used_[job.campaign] += now() - job.began - job.booked;
    campaigns_[job.campaign].collect(job.worker);
  }

  void merge() {
    for (SubjectCampaign& campaign : campaigns_) campaign.merge();
    merged_at_ = now();
  }

  CampaignTotals totals() const {
    CampaignTotals totals{.seconds = now() - started_};
    for (const SubjectCampaign& campaign : campaigns_) campaign.add_to(totals);
    for (const Job& job : jobs_)
      totals.operations += job.worker.child ? job.worker.log->tally.operations() : 0;
    return totals;
  }

  const CampaignOptions& options_;
  double started_ = now();
  double merged_at_ = started_ - kSecondsBetweenMerges / 2;
  std::deque<SubjectCampaign> campaigns_;
  std::vector<Job> jobs_;
  std::vector<double> used_;  // seconds, by subject
};

}  // namespace

std::vector<CampaignResult> run_campaign(std::span<const FuzzedSubject> subjects,
                                         const CampaignOptions& options) {
  return Campaign(subjects, options).run();
}

}  // namespace listcheck::detail
