#pragma once

#include "props/native/field_sources.hpp"
#include "search/contain/child.hpp"
#include "search/contain/runner.hpp"

namespace listcheck::detail {

inline constexpr double kDefaultHangSeconds = 1;
// A subject that leaks something other than memory gets a new process now and then.
inline constexpr std::uint64_t kStepsPerChild = 4'000'000;

// A subject, and how warily it has to be run. The searches share one, and make it warier as they learn.
struct Sandbox {
  explicit Sandbox(Subject& contained, double hang_limit = kDefaultHangSeconds);

  const SubjectSpec& spec() const { return subject.spec(); }
  // For trials that are confirmed afterwards at the full limit.
  double short_hang_seconds() const { return std::min(hang_seconds, std::max(hang_seconds / 50, 0.02)); }

  // What a child that ended broke: what it posted, a crash or a hang, or nothing if it finished.
  // Throws SystemError when the subject is emulated, so that the fault is ours.
  PropertySet verdict(const RunLog& log, const Ending& ending) const;

  // Whether a trace that failed must be run again: the child may have ended only because the subject's free
  // nodes cannot be read, or have seen the failure late. From now on the subject is read more warily.
  bool learns_to_read_carefully(const RunLog& log);

  Subject& subject;
  double hang_seconds;
  Reading reading;
  EnumSet<Doubt> known_doubts;
  bool forks_per_trace = false;  // the subject keeps state that a reset does not reach
};

// A trace that failed, cut after its failing step.
struct Catch {
  Steps steps;
  PropertySet broken;
};

}  // namespace listcheck::detail
