#include "search/shrink/shrink.hpp"

#include "search/shrink/passes.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// Whole replays of the original that are allowed, however long it is: many, unless each takes seconds.
constexpr std::uint64_t kLeastReplays = 200;
constexpr std::uint64_t kLeastSkims = 2'000;
constexpr std::uint64_t kLeastCostlyReplays = 16;
constexpr std::uint64_t kCostlyBudget = 1'000'000;
// What a trial in a new process costs, in ordinary replays.
constexpr std::uint64_t kSlowdownWhenForking = 30;
constexpr std::size_t kFewSteps = 48;
constexpr std::size_t kLongCount = 192;
constexpr double kLeastSecondsToShrink = 5;

// What is left of a trace in a large pool is mostly a fill, which is cheap to skim, so it gets more tries.
std::uint64_t budget_for(const Attempts& attempts, std::uint64_t replays) {
  const std::uint64_t cost = attempts.cost_of_trying(attempts.best().steps);
  const std::uint64_t tries = attempts.skims(attempts.length()) ? kLeastSkims : kLeastReplays;
  return std::max({replays, std::min(tries * cost, kCostlyBudget), kLeastCostlyReplays * cost});
}

// Runs a pass that may never run out of candidates on a part of what is left.
void with_share(Attempts& attempts, std::uint64_t divisor, auto pass) {
  const std::uint64_t kept = attempts.left() - attempts.left() / divisor;
  attempts.allow(attempts.left() - kept);
  pass();
  attempts.allow(attempts.left() + kept);
}

// Whether the trace is far longer than it would take to fill and drain every slot that it uses. Then another
// way to a slot is unlikely to help.
bool is_about_a_count(const Attempts& attempts) {
  std::vector<bool> is_used(attempts.subject().capacity);
  for (const StepRecord& record : attempts.best().records) {
    if (record.node != kNoSlot) is_used[record.node] = true;
  }
  return attempts.length() >=
         kLongCount + 2 * static_cast<std::size_t>(std::count(is_used.begin(), is_used.end(), true));
}

// The cheap passes come first, and a costly one is only reached when those before it have nothing to offer.
bool shorten(Attempts& attempts) {
  const std::size_t length = attempts.length();
  const auto is_much_shorter = [&] { return attempts.length() < length - length / 4; };

  if (attempts.subject().has_destructor) with_share(attempts, 8, [&] { cut_ending(attempts); });
  with_share(attempts, 4, [&] { refill(attempts); });
  delete_runs(attempts, Binding::by_name, 1 + attempts.length() / 16);
  if (attempts.subject().free == FreeKind::caller)
    delete_runs(attempts, Binding::by_slot, 1 + attempts.length() / 16);
  if (is_much_shorter()) return true;
  if (attempts.length() > kFewSteps) with_share(attempts, 8, [&] { repeat_steps(attempts, Effort::quick); });
  if (is_much_shorter()) return true;
  flatten_arguments(attempts, 1 + attempts.length() / 4);
  if (attempts.length() > kFewSteps) {
    with_share(attempts, 16, [&] { regrow_ending(attempts, Effort::quick); });
    with_share(attempts, 16, [&] { merge_numbers(attempts); });
    if (!is_much_shorter()) with_share(attempts, 8, [&] { repeat_steps(attempts, Effort::thorough); });
  }
  if (is_much_shorter()) return true;

  with_share(attempts, 8, [&] { refill_and_drain(attempts); });
  with_share(attempts, 4, [&] { delete_pairs(attempts, Binding::by_name); });
  with_share(attempts, 4, [&] { delete_by_kind(attempts); });
  if (!attempts.subject().has_nodes()) {
    with_share(attempts, 4, [&] { delete_runs(attempts, Binding::by_name); });
    with_share(attempts, 4, [&] { delete_reuses(attempts); });
    with_share(attempts, 8, [&] { fold_resizes(attempts); });
    with_share(attempts, 4, [&] { absorb_blocks(attempts); });
  }
  with_share(attempts, 3, [&] { delete_runs(attempts, Binding::by_name); });
  if (attempts.length() == length) with_share(attempts, 4, [&] { shorten_fill(attempts); });
  return attempts.length() < length;
}

bool shrink_once(Attempts& attempts) {
  const std::uint64_t before = attempts.improvements();
  const std::size_t length = attempts.length();
  // Plainer arguments seldom let a long trace get shorter, and finding out is costly.
  const auto is_worth_another_round = [&] {
    return length <= kFewSteps ? attempts.improvements() != before : attempts.length() < length;
  };
  if (shorten(attempts)) return true;

  with_share(attempts, 4, [&] { merge_numbers(attempts); });
  with_share(attempts, 4, [&] { flatten_arguments(attempts); });
  with_share(attempts, 4, [&] { lower_numbers(attempts); });
  if (is_worth_another_round()) return true;

  with_share(attempts, 4, [&] { delete_pairs(attempts, Binding::by_slot); });
  with_share(attempts, 4, [&] { delete_runs(attempts, Binding::by_slot); });
  with_share(attempts, 4, [&] { delete_and_retarget(attempts); });
  if (attempts.length() <= kFewSteps) with_share(attempts, 4, [&] { delete_and_nudge_number(attempts); });
  for (const Effort effort : {Effort::quick, Effort::thorough}) {
    if (attempts.length() <= kFewSteps) with_share(attempts, 8, [&] { repeat_steps(attempts, effort); });
  }
  if (!is_worth_another_round())
    with_share(attempts, is_about_a_count(attempts) ? 512 : 6,
               [&] { regrow_ending(attempts, Effort::thorough); });
  return is_worth_another_round();
}

}  // namespace

double shrink_deadline(double run_ends) { return std::max(run_ends, now() + kLeastSecondsToShrink); }

bool ShrinkOptions::must_stop() const { return is_interrupted() || (deadline && now() >= *deadline); }

std::optional<Catch> shrink(Sandbox& sandbox, std::span<const Step> steps, const ShrinkOptions& options) {
  Sandbox trials = sandbox;
  trials.forks_per_trace |= options.is_strict;
  Replayer replayer(trials, options.is_strict ? trials.hang_seconds : trials.short_hang_seconds());
  const Replayed& original = replayer.run(steps);
  if (original.broken.empty()) return std::nullopt;

  const Keeps keeps = options.takes_any_shorter                            ? Keeps::nothing_if_shorter
                      : options.keeps_operation && !original.steps.empty() ? Keeps::signature_and_operation
                                                                           : Keeps::signature;
  Attempts attempts(replayer, sandbox.spec(), original, keeps);
  attempts.stop_when([&] { return options.must_stop(); });
  attempts.report_to(options.on_progress);
  const bool forks = trials.forks_per_trace && sandbox.spec().native;
  const std::uint64_t replays = options.replays / (forks ? kSlowdownWhenForking : 1);
  attempts.allow(budget_for(attempts, replays));
  while (attempts.length() > 0 && !attempts.is_spent() && shrink_once(attempts))
    attempts.allow(std::min(attempts.left(), budget_for(attempts, replays)));
  if (attempts.length() <= kFewSteps) name_newer_nodes(attempts);
  sandbox.reading = trials.reading;
  return Catch{attempts.best().steps, attempts.best().broken};
}

}  // namespace listcheck::detail
