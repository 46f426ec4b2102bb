#include "search/minimise.hpp"

#include "search/confirm/isolated_run.hpp"
#include "search/shallow.hpp"
#include "search/variants.hpp"
#include "support/clock.hpp"

namespace listcheck::detail {
namespace {

// Once a shallow failure is known, shrinking only has to see whether it can get below that.
constexpr std::uint64_t kReplaysBesideAShallowFailure = 3'000;

std::optional<Failure> shrunk_and_confirmed(Sandbox& sandbox, std::span<const Step> steps,
                                            const ShrinkOptions& options) {
  const std::optional<Catch> shrunk = shrink(sandbox, steps, options);
  const bool is_unfinished = options.must_stop();
  std::optional<Failure> failure = shrunk ? run_isolated(sandbox, shrunk->steps).failure : std::nullopt;
  if (!failure || failure->signature() != shrunk->broken.first()) return std::nullopt;
  failure->is_unfinished = is_unfinished;
  return failure;
}

bool has_number_to_lower(std::span<const Step> steps, const SubjectSpec& subject) {
  for (const Step& step : steps) {
    for (const Parameter& parameter : subject.operations[step.operation].parameters) {
      if ((parameter.has_range() || (parameter.is_numeric() && !subject.has_nodes())) && step[parameter] != 0)
        return true;
    }
  }
  return false;
}

std::optional<Failure> shrunk_or_shallow(Sandbox& sandbox, std::span<const Step> steps,
                                         ShrinkOptions options) {
  // Most of the time is for the trace that is known to fail.
  const auto deadline =
      options.deadline ? std::optional(now() + (*options.deadline - now()) / 4) : std::nullopt;
  const std::optional<Catch> caught =
      find_shallow_failure(sandbox, std::min(steps.size(), shallow_depth(sandbox.spec())), deadline);
  std::optional<Failure> shallow = caught ? run_isolated(sandbox, caught->steps).failure : std::nullopt;
  if (!shallow) return minimise(sandbox, steps, options);
  if (shallow->steps.size() <= kShallowDepth) options.replays = kReplaysBesideAShallowFailure;
  // The shallow search leaps to the top of a number's range.
  if (has_number_to_lower(shallow->steps, sandbox.spec())) {
    if (std::optional<Failure> lowered = shrunk_and_confirmed(sandbox, shallow->steps, options))
      shallow = std::move(lowered);
  }
  if (shallow->steps.size() <= 1) return shallow;

  // It may need a value that the shallow search does not try.
  const std::optional<Catch> shrunk = shrink(sandbox, steps, options);
  if (!shrunk || shrunk->steps.size() >= shallow->steps.size()) return shallow;
  std::optional<Failure> shorter = run_isolated(sandbox, shrunk->steps).failure;
  return shorter ? shorter : shallow;
}

}  // namespace

std::optional<Failure> minimise(Sandbox& sandbox, std::span<const Step> steps, ShrinkOptions options) {
  if (std::optional<Failure> failure = shrunk_and_confirmed(sandbox, steps, options)) return failure;
  // A call that was slow but came back, or state left by an earlier trial, has misled the shrinker.
  std::optional<Failure> whole = run_isolated(sandbox, steps).failure;
  if (!whole) return std::nullopt;
  whole->is_unfinished = options.must_stop();
  if (whole->is_unfinished) return whole;
  options.is_strict = true;
  options.takes_any_shorter = false;
  std::optional<Failure> failure = shrunk_and_confirmed(sandbox, whole->steps, options);
  return failure && failure->signature() == whole->signature() ? failure : whole;
}

std::optional<Failure> minimise_or_go_shallow(Sandbox& sandbox, std::span<const Step> steps,
                                              ShrinkOptions options) {
  std::optional<Failure> best = shrunk_or_shallow(sandbox, steps, options);
  while (best && !sandbox.spec().has_nodes() && !options.must_stop()) {
    const std::optional<Catch> variant = find_shorter_variant(sandbox, best->steps, options.deadline);
    std::optional<Failure> shorter = variant ? minimise(sandbox, variant->steps, options) : std::nullopt;
    if (!shorter || shorter->steps.size() >= best->steps.size()) break;
    best = std::move(shorter);
  }
  return best;
}

Failure unreproduced(const Catch& caught) {
  const Finding finding{caught.broken.first(), "it failed once, but not again in a fresh process"};
  return {.broken = caught.broken, .steps = caught.steps, .evidence = {{finding}}, .reproduced = false};
}

}  // namespace listcheck::detail
