#pragma once

#include "fuzz/engine/detours.hpp"
#include "fuzz/engine/feedback.hpp"
#include "search/contain/runner.hpp"
#include "search/generate/generator.hpp"

namespace listcheck::detail {

// Runs traces through the checked step in this process, and gathers their feedback.
class Trial {
 public:
  // The traits of each step go to `traits` before it runs, for whoever finds this process dead.
  Trial(Subject& subject, Reading reading, RunLog& log, Feedback& feedback, Detours& detours,
        Detours::Traits& traits, Footprints& footprints);

  // Both say whether everything held. The log has the trace as it ran, and what broke.
  bool run(std::span<const Step> steps, bool takes_detours);
  bool run(const Plan& plan, bool takes_detours);
  // Whether given steps may end early, as a plan's do; see Runner::steps_allowed. Not for a saved trace.
  void allow_cuts(bool on) { allows_cuts_ = on; }
  const std::vector<Finding>& findings() { return runner_.checker().findings(); }

 private:
  enum class Place : std::uint8_t { nowhere, only, head, second, middle, second_last, tail };

  template <class Body>
  bool with_feedback(bool takes_detours, Body body);
  bool may_go_on();
  // Gives false when the step failed. One that is left out does not lengthen the trace.
  bool take(const Step& step);
  Slot node_of(const Step& step, const Operation& operation);
  Place place_of(Slot node);

  const SubjectSpec& subject_;
  Runner runner_;
  Generator generator_;
  Feedback& feedback_;
  Detours& detours_;
  Detours::Traits& traits_;
  bool takes_detours_ = false;
  bool allows_cuts_ = false;
  std::uint32_t steps_allowed_ = 0;
  std::vector<std::uint32_t> places_;  // of the given steps in the log
};

// The trace in the log, without the steps that were skipped.
Steps applied_steps(const RunLog& log, const SubjectSpec& subject);

}  // namespace listcheck::detail
