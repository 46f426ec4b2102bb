#pragma once

#include "fuzz/campaign/turn.hpp"
#include "fuzz/engine/trial.hpp"

namespace listcheck::detail {

// Runs a worker's traces so that the parent learns of each new failure, even one that ends the process.
class ReportedTrial {
 public:
  ReportedTrial(const Turn& turn, RunLog& log, WorkerStatus& status, Channel& parent, Feedback& feedback);

  // Neither returns from a failure after which no other trace can be run.
  bool holds(std::span<const Step> steps, bool takes_detours);
  bool holds(const Plan& plan, bool takes_detours);

  void tell(const WorkerMessage& message) const { parent_.send(message.packed()); }
  // Ends the process, in a way that the parent does not hold against the subject.
  [[noreturn]] void leave();

 private:
  template <class Run>
  bool run_reported(Run run);
  template <class Run>
  bool run_alone(Run run);
  void report_failure();

  const Turn& turn_;
  RunLog& log_;
  WorkerStatus& status_;
  Channel& parent_;
  Trial trial_;
  FaultSet known_;
};

}  // namespace listcheck::detail
