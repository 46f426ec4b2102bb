#include "fuzz/campaign/reported_trial.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "fuzz/input.hpp"

namespace listcheck::detail {

ReportedTrial::ReportedTrial(const Turn& turn, RunLog& log, WorkerStatus& status, Channel& parent,
                             Feedback& feedback)
    : turn_(turn),
      log_(log),
      status_(status),
      parent_(parent),
      trial_(turn.sandbox.subject, turn.sandbox.reading, log, feedback, turn.detours, status.traits,
             turn.footprints),
      known_(turn.faults.known()) {}

bool ReportedTrial::holds(std::span<const Step> steps, bool takes_detours) {
  trial_.allow_cuts(status_.entry == kNoEntry);
  return run_reported([&] { return trial_.run(steps, takes_detours); });
}

bool ReportedTrial::holds(const Plan& plan, bool takes_detours) {
  return run_reported([&] { return trial_.run(plan, takes_detours); });
}

template <class Run>
bool ReportedTrial::run_reported(Run run) {
  log_.length = 0;
  log_.state = RunLog::State::running;
  status_.is_in_trace = 1;
  const bool held = turn_.sandbox.forks_per_trace ? run_alone(run) : run();
  status_.is_in_trace = 0;
  if (!held) report_failure();
  return held;
}

// The log and the feedback are shared, so only the subject's state is lost with the process.
template <class Run>
bool ReportedTrial::run_alone(Run run) {
  const pid_t self = ::getpid();
  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() == self && run()) log_.state = RunLog::State::tired;
    ::_exit(0);
  }
  if (child < 0) leave();
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  if (log_.state == RunLog::State::running) ::_exit(1);
  return log_.state == RunLog::State::tired;
}

void ReportedTrial::report_failure() {
  const SubjectSpec& subject = turn_.sandbox.spec();
  const PropertySet broken = log_.broken;
  const Steps steps = log_.trace(subject);
  const std::size_t fault = fault_of(broken, steps);
  const bool is_last = steps.empty() || turn_.faults.must_restart_after_failure();
  turn_.detours.note_failure(status_.traits, is_last || broken.has(Property::termination));
  if (!known_[fault] || status_.entry != kNoEntry) {
    tell({.kind = WorkerMessage::Kind::failed,
          .entry = status_.entry,
          .input = encode_input(steps, subject),
          .broken = broken,
          .follows_a_failure = status_.has_failed != 0});
  }
  known_.set(fault);
  status_.has_failed = subject.native && !turn_.sandbox.forks_per_trace ? 1 : 0;
  if (is_last) leave();
}

void ReportedTrial::leave() {
  status_.is_in_trace = 0;
  log_.state = RunLog::State::finished;
  ::_exit(0);
}

}  // namespace listcheck::detail
