#include "fuzz/campaign/faults.hpp"

#include "fuzz/campaign/working_corpus.hpp"
#include "props/names.hpp"
#include "search/confirm/isolated_run.hpp"
#include "search/minimise.hpp"

namespace listcheck::detail {
namespace {

// This many failures that need the traces before them are no accident.
constexpr std::size_t kUnconfirmedBeforeIsolating = 3;

}  // namespace

std::size_t fault_of(PropertySet broken, std::span<const Step> steps) {
  return static_cast<std::size_t>(broken.first()) * (kMostOperationNames + 1) +
         (steps.empty() ? kMostOperationNames : steps.back().operation);
}

std::optional<Failure> Faults::consider(const FailureReport& report) {
  const Catch& caught = report.caught;
  if (known_[fault_of(caught.broken, caught.steps)]) return std::nullopt;
  std::optional<Failure> whole = run_isolated(sandbox_, caught.steps).failure;
  if (!whole || fault_of(whole->broken, whole->steps) != fault_of(caught.broken, caught.steps)) {
    false_hangs_ += report.had_short_limit ? 1 : 0;
    must_restart_after_failure_ |= report.follows_a_failure;
  }
  if (!whole) return handle_unreproduced(report);
  if (known_[fault_of(whole->broken, whole->steps)]) return std::nullopt;
  return minimise_and_keep(std::move(*whole), report.path);
}

std::optional<Failure> Faults::handle_unreproduced(const FailureReport& report) {
  if (report.may_be_spurious()) return std::nullopt;
  if (report.was_alone || !sandbox_.spec().native) return keep(unreproduced(report.caught));
  // A worker that began before the change has nothing to add.
  if (sandbox_.forks_per_trace) return std::nullopt;

  unconfirmed_.push_back(report.caught);
  if (unconfirmed_.size() == kUnconfirmedBeforeIsolating) {
    unconfirmed_.clear();
    sandbox_.forks_per_trace = true;
    result_.notes.emplace_back(kCarriesStateNote);
  }
  return std::nullopt;
}

Failure Faults::minimise_and_keep(Failure whole, const std::string& path) {
  if (label_of(path) == name_of(whole.signature())) return keep(std::move(whole));

  const std::string spare = corpus_.save_spare(whole.steps);
  ShrinkOptions options{.keeps_operation = true};
  if (ends_at_) options.deadline = shrink_deadline(*ends_at_);
  std::optional<Failure> shrunk = minimise(sandbox_, whole.steps, options);
  const bool is_same =
      shrunk && fault_of(shrunk->broken, shrunk->steps) == fault_of(whole.broken, whole.steps);
  return keep(std::move(is_same ? *shrunk : whole), spare);
}

Failure Faults::keep(Failure failure, const std::string& spare) {
  known_.set(fault_of(failure.broken, failure.steps));
  breaks_at_init_ |= failure.steps.empty();
  return result_.keep(std::move(failure), &corpus_, spare);
}

void Faults::finish() {
  for (const Catch& caught : unconfirmed_) {
    if (!known_[fault_of(caught.broken, caught.steps)]) keep(unreproduced(caught));
  }
}

}  // namespace listcheck::detail
