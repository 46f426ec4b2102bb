#include "fuzz/campaign/campaign.hpp"

#include <deque>
#include <limits>
#include <utility>

#include "fuzz/campaign/front.hpp"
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
  Campaign(std::span<const Quarry> quarries, const CampaignOptions& options)
      : options_(options), jobs_(options.jobs), used_(quarries.size()) {
    for (const Quarry& quarry : quarries) fronts_.emplace_back(quarry, options, started_);
  }

  std::vector<Harvest> run() {
    while (!is_interrupted()) {
      fill_seats();
      if (!wait_for_workers()) break;
      attend_all();
      if (now() - merged_at_ >= kSecondsBetweenMerges) merge();
      if (options_.on_progress) options_.on_progress(score());
    }
    hear_out();
    std::vector<Harvest> harvests;
    for (Front& front : fronts_) harvests.push_back(front.finish());
    return harvests;
  }

 private:
  struct Job {
    Seat seat;
    std::size_t front = 0;
    double began = 0, booked = 0;
    std::uint64_t traces = 0;
    double attended_at = 0, idle = 0;
  };

  double seconds_left() const { return options_.seconds.value_or(kForever) - (now() - started_); }

  // The one that has had least time. Once time is up, only one that has had no turn.
  std::optional<std::size_t> next_front() const {
    std::optional<std::size_t> next;
    for (std::size_t count = 0; count < fronts_.size(); ++count) {
      const std::size_t index = (count + std::size_t{options_.shard} * jobs_.size()) % fronts_.size();
      const auto is_at_it = [&](const Job& job) { return job.seat.child && job.front == index; };
      const bool is_due = seconds_left() > 0 || (!fronts_[index].has_had_a_turn() &&
                                                 std::none_of(jobs_.begin(), jobs_.end(), is_at_it));
      if (is_due && fronts_[index].has_work() && (!next || used_[index] < used_[*next])) next = index;
    }
    return next;
  }

  double turn_seconds() const {
    if (!options_.seconds) return kForever;
    const double share =
        std::min(1.0, static_cast<double>(jobs_.size()) / static_cast<double>(fronts_.size()));
    const double grown = std::clamp((now() - started_) * share / 2, kFirstTurn, kLongestTurn);
    return std::max(std::min(grown, *options_.seconds * share / 2), kShortestTurn);
  }

  void fill_seats() {
    for (Job& job : jobs_) {
      if (const auto next = job.seat.child ? std::nullopt : next_front()) {
        job.front = *next;
        job.began = job.attended_at = now();
        job.idle = 0;
        job.booked = std::min(turn_seconds(), kLongestTurn);
        used_[job.front] += job.booked;
        fronts_[job.front].start(job.seat, turn_seconds());
      }
    }
  }

  // Waits a little for news. Says whether there is any worker.
  bool wait_for_workers() {
    std::vector<Child*> busy;
    for (Job& job : jobs_) {
      if (!job.seat.child) continue;
      busy.push_back(&*job.seat.child);
      // The watchdog is for the subject's calls, not for libFuzzer's own work.
      Board& board = *job.seat.board;
      if (job.seat.slate->is_in_trace == 0) board.pulse = board.pulse + 1;
    }
    if (!busy.empty()) Child::wait_for_any(busy);
    return !busy.empty();
  }

  // What they found while a failure was being shrunk has not been read yet.
  void hear_out() {
    for (Job& job : jobs_) {
      if (job.seat.child) job.seat.board->must_stop = true;
    }
    for (double waited = 0; waited < kSecondsToStop;) {
      const double began = now();
      if (!wait_for_workers()) return;
      waited += now() - began;
      attend_all();
    }
    for (Job& job : jobs_) {
      if (job.seat.child) collect(job);
    }
  }

  void attend_all() {
    for (Job& job : jobs_) {
      if (job.seat.child) attend(job);
    }
  }

  void attend(Job& job) {
    Front& front = fronts_[job.front];
    front.listen(job.seat);
    // It stops by itself, so that a call that is hanging just now is still caught.
    if ((seconds_left() <= 0 && front.has_had_a_turn()) || front.is_lost()) job.seat.board->must_stop = true;

    const std::uint64_t traces = load_relaxed(job.seat.board->tally.traces);
    const bool has_stirred = std::exchange(job.traces, traces) != traces || job.seat.slate->is_in_trace != 0;
    // At most a second: it may have been waiting for us, while we shrank a failure or were stopped.
    job.idle = has_stirred ? 0 : job.idle + std::min(now() - job.attended_at, 1.0);
    job.attended_at = now();
    if (job.seat.child->ending() || job.idle > kStuckSeconds) collect(job);
  }

  void collect(Job& job) {
    used_[job.front] += now() - job.began - job.booked;
    fronts_[job.front].collect(job.seat);
  }

  void merge() {
    for (Front& front : fronts_) front.merge();
    merged_at_ = now();
  }

  Scoreline score() const {
    Scoreline score{.seconds = now() - started_};
    for (const Front& front : fronts_) front.add_to(score);
    for (const Job& job : jobs_) score.operations += job.seat.child ? job.seat.board->tally.operations() : 0;
    return score;
  }

  const CampaignOptions& options_;
  double started_ = now();
  double merged_at_ = started_ - kSecondsBetweenMerges / 2;
  std::deque<Front> fronts_;
  std::vector<Job> jobs_;
  std::vector<double> used_;  // seconds, by front
};

}  // namespace

std::vector<Harvest> run_campaign(std::span<const Quarry> quarries, const CampaignOptions& options) {
  return Campaign(quarries, options).run();
}

}  // namespace listcheck::detail
