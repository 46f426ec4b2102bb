#pragma once

#include "fuzz/campaign/campaign.hpp"
#include "fuzz/campaign/worker.hpp"
#include "fuzz/shared.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// The place of one job, which one worker after another takes.
struct Seat {
  SharedBoard board = make_board();
  Shared<Slate> slate;
  std::optional<Child> child;
  std::uint64_t cases = 0;  // that the worker may run
  bool is_hurried = false;
  bool is_isolated = false;
};

// One subject's part in a campaign: starts its workers, and takes in what they find and how they end.
class Front {
 public:
  Front(const Quarry& quarry, const CampaignOptions& options, double started);

  // No trace can be run.
  bool is_lost() const { return has_broken_down_ || faults_.breaks_at_init(); }
  bool has_work() const;
  // Its corpus has been run, and it has been searched for one whole turn.
  bool has_had_a_turn() const { return has_had_a_turn_; }

  void start(Seat& seat, double seconds);
  void listen(Seat& seat);
  // Empties the seat, killing a worker that has not ended.
  void collect(Seat& seat);
  void merge();

  void add_to(Scoreline& score) const;
  Harvest finish();

 private:
  void read_corpus(const Corpus& corpus);
  void judge_ending(Seat& seat, const Ending& ending);
  void consider(Sighting sighting, std::uint64_t specimen);
  void fail(const std::string& message);

  const Quarry& quarry_;
  const CampaignOptions& options_;
  const Description& subject_;
  double started_;
  Harvest harvest_;
  Stock stock_;
  Faults faults_;
  Shared<Detours> detours_;
  Shared<Footprints> footprints_;
  Random seeds_;
  std::uint64_t cases_left_;  // that no worker has run or been promised
  std::uint32_t workers_ = 0;
  std::uint32_t stillbirths_ = 0;
  double read_at_ = 0;
  bool has_had_a_turn_ = false;
  bool has_broken_down_ = false;
  bool has_cut_a_trace_ = false;
};

}  // namespace listcheck::detail
