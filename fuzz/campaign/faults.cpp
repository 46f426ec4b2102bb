#include "fuzz/campaign/faults.hpp"

#include <filesystem>

#include "fuzz/campaign/stock.hpp"
#include "props/names.hpp"
#include "search/explain/rehearse.hpp"
#include "search/minimise.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// This many failures that need the traces before them are no accident.
constexpr std::size_t kUnconfirmedBeforeIsolating = 3;

}  // namespace

std::size_t fault_of(PropertySet broken, std::span<const Step> steps) {
  return static_cast<std::size_t>(broken.first()) * (kMostOperationNames + 1) +
         (steps.empty() ? kMostOperationNames : steps.back().operation);
}

std::optional<Failure> Faults::consider(const Sighting& sighting) {
  const Catch& caught = sighting.caught;
  if (known_[fault_of(caught.broken, caught.steps)]) return std::nullopt;
  std::optional<Failure> whole = rehearse(sandbox_, caught.steps).failure;
  if (!whole || fault_of(whole->broken, whole->steps) != fault_of(caught.broken, caught.steps)) {
    false_hangs_ += sighting.was_hurried ? 1 : 0;
    is_spoilt_by_failure_ |= sighting.follows_a_failure;
  }
  if (!whole) return doubt(sighting);
  if (known_[fault_of(whole->broken, whole->steps)]) return std::nullopt;
  return settle(std::move(*whole), sighting.path);
}

std::optional<Failure> Faults::doubt(const Sighting& sighting) {
  if (sighting.is_doubtful()) return std::nullopt;
  if (sighting.was_alone || !sandbox_.description().native) return keep(unreproduced(sighting.caught));
  // A worker that began before the change has nothing to add.
  if (sandbox_.forks_per_trace) return std::nullopt;

  unconfirmed_.push_back(sighting.caught);
  if (unconfirmed_.size() == kUnconfirmedBeforeIsolating) {
    unconfirmed_.clear();
    sandbox_.forks_per_trace = true;
    result_.notes.emplace_back(kCarriesStateNote);
  }
  return std::nullopt;
}

Failure Faults::settle(Failure whole, const std::string& path) {
  if (label_of(path) == name_of(whole.signature())) return keep(std::move(whole));

  const std::string spare = corpus_.save_spare(whole.steps);
  std::optional<Failure> shrunk = minimise(sandbox_, whole.steps, {.keeps_operation = true});
  const bool is_same =
      shrunk && fault_of(shrunk->broken, shrunk->steps) == fault_of(whole.broken, whole.steps);
  Failure failure = std::move(is_same ? *shrunk : whole);
  // Under its own name it would pass for minimal, and the next run would not finish the job.
  if (is_interrupted()) failure.file = corpus_.save_spare(failure.steps);
  failure = keep(std::move(failure));
  std::error_code ignored;
  if (!failure.file.empty() && failure.file != spare) std::filesystem::remove(spare, ignored);
  return failure;
}

Failure Faults::keep(Failure failure) {
  const std::size_t fault = fault_of(failure.broken, failure.steps);
  known_.set(fault);
  breaks_at_init_ |= failure.steps.empty();
  const Corpus* corpus = failure.file.empty() ? &corpus_ : nullptr;
  result_.keep(std::move(failure), corpus);
  return *std::find_if(result_.failures.begin(), result_.failures.end(),
                       [&](const Failure& kept) { return fault_of(kept.broken, kept.steps) == fault; });
}

void Faults::finish() {
  for (const Catch& caught : unconfirmed_) {
    if (!known_[fault_of(caught.broken, caught.steps)]) keep(unreproduced(caught));
  }
}

}  // namespace listcheck::detail
