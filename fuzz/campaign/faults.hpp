#pragma once

#include <bitset>

#include "search/contain/sandbox.hpp"
#include "search/result.hpp"

namespace listcheck::detail {

// Failures are told apart by their signature and their operation.
using FaultSet = std::bitset<kPropertyCount*(kMostOperationNames + 1)>;
std::size_t fault_of(PropertySet broken, std::span<const Step> steps);

// A worker's word that a trace failed.
struct FailureReport {
  Catch caught;
  std::string path;        // of the file that the trace came from, if any
  bool was_alone = false;  // in a process of its own
  // Reasons why it may be no failure at all.
  bool follows_a_failure = false;  // in the same process
  bool had_short_limit = false;    // it hung, but by the short limit
  bool was_killed = false;         // from outside, as when memory runs out

  bool may_be_spurious() const { return follows_a_failure || had_short_limit || was_killed; }
};

// Confirms, shrinks and saves each fault of one subject once, and learns how its workers must be run.
class Faults {
 public:
  // Shrinking stops soon after `ends_at`, which is by now().
  Faults(Sandbox& sandbox, const Corpus& corpus, Result& result, std::optional<double> ends_at)
      : sandbox_(sandbox), corpus_(corpus), result_(result), ends_at_(ends_at) {}

  // Gives the failure if it is a new one.
  std::optional<Failure> consider(const FailureReport& report);
  // Adds those that failed once and never again.
  void finish();

  const FaultSet& known() const { return known_; }
  bool breaks_at_init() const { return breaks_at_init_; }
  // Workers get the short hang limit, until the subject proves to be merely slow.
  bool uses_short_limit() const { return sandbox_.spec().native && false_hangs_ < kMostFalseHangs; }
  // A failure leaves the process unfit for another trace.
  bool must_restart_after_failure() const { return must_restart_after_failure_; }

 private:
  static constexpr unsigned kMostFalseHangs = 3;

  std::optional<Failure> handle_unreproduced(const FailureReport& report);
  Failure minimise_and_keep(Failure whole, const std::string& path);
  Failure keep(Failure failure, const std::string& spare = {});

  Sandbox& sandbox_;
  const Corpus& corpus_;
  Result& result_;
  std::optional<double> ends_at_;
  FaultSet known_;
  std::vector<Catch> unconfirmed_;
  bool breaks_at_init_ = false;
  unsigned false_hangs_ = 0;
  bool must_restart_after_failure_ = false;
};

}  // namespace listcheck::detail
