#include "search/contain/replayer.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

// A child's answers.
constexpr std::string_view kHeld = "held", kHeldAndOutgrown = "outgrown";

}  // namespace

Replayer::Replayer(Sandbox& sandbox, double hang_seconds) : sandbox_(sandbox), hang_seconds_(hang_seconds) {
  if (!sandbox.spec().native) runner_.emplace(sandbox.subject, sandbox.reading, *log_);
}

const Replayed& Replayer::run(std::span<const Step> steps) { return run(steps, kReplay); }

const Replayed& Replayer::skim(std::span<const Step> steps) { return run(steps, kSkim); }

const Replayed& Replayer::run(std::span<const Step> steps, Way way) {
  if (runner_) {
    replayed_.broken = runner_->replay(steps) ? PropertySet{} : log_->broken;
  } else {
    replayed_.broken = run_in_child(steps, way);
    if (!replayed_.broken.empty() && sandbox_.learns_to_read_carefully(*log_))
      replayed_.broken = run_in_child(steps, way);
  }

  const SubjectSpec& subject = sandbox_.spec();
  const auto checked = [&](Slot slot) { return slot < subject.capacity ? slot : kNoSlot; };
  replayed_.steps = log_->trace(subject);
  replayed_.records.assign(log_->records.begin(),
                           log_->records.begin() + static_cast<std::ptrdiff_t>(replayed_.steps.size()));
  for (StepRecord& record : replayed_.records) record.node = checked(record.node);
  replayed_.suspect = log_->state == RunLog::State::failed ? checked(log_->suspect) : kNoSlot;
  return replayed_;
}

PropertySet Replayer::run_in_child(std::span<const Step> steps, Way way) {
  RunLog& log = *log_;
  std::copy(steps.begin(), steps.end(), log.steps.begin());
  log.state = RunLog::State::running;
  log.length = 0;
  log.is_reading = false;
  if (!child_) {
    child_steps_ = 0;
    child_.emplace(log, hang_seconds_, Child::Output::discarded, [&](Channel& parent) {
      Runner runner(sandbox_.subject, sandbox_.reading, log);
      while (const std::optional<std::string> order = parent.receive()) {
        const std::span<const Step> trace(log.steps.data(), std::stoul(order->substr(1)));
        const bool holds = order->front() == kSkim ? runner.skim(trace) : runner.replay(trace);
        // After a failure the subject may be in any state, and is left without so much as its destructor.
        if (holds) runner.finish();
        if (!holds || !parent.send(runner.has_outgrown_process() ? kHeldAndOutgrown : kHeld)) ::_exit(0);
      }
    });
  }
  child_->send(char{way} + std::to_string(steps.size()));
  const std::optional<std::string> answer = child_->receive();
  const bool held = answer.has_value();
  const PropertySet broken = held ? PropertySet{} : sandbox_.verdict(log, *child_->ending());
  child_steps_ += steps.size() + sandbox_.spec().capacity;
  if (answer != kHeld || sandbox_.forks_per_trace || child_steps_ > kStepsPerChild) child_.reset();
  return broken;
}

}  // namespace listcheck::detail
