#include "fuzz/campaign/reported_trial.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "fuzz/input.hpp"

namespace listcheck::detail {

ReportedTrial::ReportedTrial(const Turn& turn, Board& board, Slate& slate, Channel& parent,
                             Feedback& feedback)
    : turn_(turn),
      board_(board),
      slate_(slate),
      parent_(parent),
      trial_(turn.sandbox.subject, turn.sandbox.reading, board, feedback, turn.detours, slate.traits,
             turn.footprints),
      known_(turn.faults.known()) {}

bool ReportedTrial::holds(std::span<const Step> steps, bool takes_detours) {
  trial_.allow_cuts(slate_.specimen == kNoSpecimen);
  return run_reported([&] { return trial_.run(steps, takes_detours); });
}

bool ReportedTrial::holds(const Plan& plan, bool takes_detours) {
  return run_reported([&] { return trial_.run(plan, takes_detours); });
}

template <class Run>
bool ReportedTrial::run_reported(Run run) {
  board_.length = 0;
  board_.state = Board::State::running;
  slate_.is_in_trace = 1;
  const bool held = turn_.sandbox.forks_per_trace ? run_alone(run) : run();
  slate_.is_in_trace = 0;
  if (!held) report_failure();
  return held;
}

// The board and the feedback are shared, so only the subject's state is lost with the process.
template <class Run>
bool ReportedTrial::run_alone(Run run) {
  const pid_t self = ::getpid();
  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() == self && run()) board_.state = Board::State::tired;
    ::_exit(0);
  }
  if (child < 0) leave();
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  if (board_.state == Board::State::running) ::_exit(1);
  return board_.state == Board::State::tired;
}

void ReportedTrial::report_failure() {
  const Description& subject = turn_.sandbox.description();
  const PropertySet broken = board_.broken;
  const Steps steps = board_.trace(subject);
  const std::size_t fault = fault_of(broken, steps);
  const bool is_last = steps.empty() || turn_.faults.is_spoilt_by_failure();
  turn_.detours.note_failure(slate_.traits, is_last || broken.has(Property::termination));
  if (!known_[fault] || slate_.specimen != kNoSpecimen) {
    tell({.kind = Dispatch::Kind::failed,
          .specimen = slate_.specimen,
          .input = encode_input(steps, subject),
          .broken = broken,
          .follows_a_failure = slate_.has_failed != 0});
  }
  known_.set(fault);
  slate_.has_failed = subject.native && !turn_.sandbox.forks_per_trace ? 1 : 0;
  if (is_last) leave();
}

void ReportedTrial::leave() {
  slate_.is_in_trace = 0;
  board_.state = Board::State::finished;
  ::_exit(0);
}

}  // namespace listcheck::detail
