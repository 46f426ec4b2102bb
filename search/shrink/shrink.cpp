#include "search/shrink/shrink.hpp"

#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

// Whole replays of the original that are allowed, however long it is.
constexpr std::uint64_t kLeastReplays = 200;
// What a trial in a new process costs, in ordinary replays.
constexpr std::uint64_t kSlowdownWhenForking = 30;

// Runs a pass that may never run out of candidates on a part of what is left.
void with_share(Attempts& attempts, std::uint64_t divisor, auto pass) {
  const std::uint64_t kept = attempts.left() - attempts.left() / divisor;
  attempts.allow(attempts.left() - kept);
  pass();
  attempts.allow(attempts.left() + kept);
}

// The cheap passes come first, and a dear one is only reached when those before it have nothing to offer.
bool shrink_once(Attempts& attempts) {
  const std::uint64_t before = attempts.improvements();
  const std::size_t length = attempts.length();
  const auto is_much_shorter = [&] { return attempts.length() < length - length / 4; };

  with_share(attempts, 4, [&] { refill(attempts); });
  delete_runs(attempts, Binding::by_name, 1 + attempts.length() / 16);
  if (is_much_shorter()) return true;
  flatten_arguments(attempts, 1 + attempts.length() / 4);
  if (attempts.length() > 64) with_share(attempts, 16, [&] { regrow_ending(attempts); });
  if (is_much_shorter()) return true;

  with_share(attempts, 4, [&] { delete_pairs(attempts, Binding::by_name); });
  with_share(attempts, 4, [&] { delete_by_kind(attempts); });
  with_share(attempts, 3, [&] { delete_runs(attempts, Binding::by_name); });
  if (attempts.length() < length) return true;

  with_share(attempts, 4, [&] { flatten_arguments(attempts); });
  with_share(attempts, 4, [&] { lower_numbers(attempts); });
  if (attempts.improvements() != before) return true;

  with_share(attempts, 4, [&] { delete_pairs(attempts, Binding::by_slot); });
  with_share(attempts, 4, [&] { delete_runs(attempts, Binding::by_slot); });
  with_share(attempts, 4, [&] { delete_and_retarget(attempts); });
  if (attempts.improvements() == before) with_share(attempts, 6, [&] { regrow_ending(attempts); });
  return attempts.improvements() != before;
}

}  // namespace

std::optional<Catch> shrink(Sandbox& sandbox, std::span<const Step> steps, const ShrinkOptions& options) {
  Sandbox trials = sandbox;
  trials.forks_per_trace |= options.is_strict;
  Replayer replayer(trials, options.is_strict ? trials.hang_seconds : trials.short_hang_seconds());
  const Replayed& original = replayer.run(steps);
  if (original.broken.empty()) return std::nullopt;

  Attempts attempts(replayer, sandbox.description(), original,
                    options.keeps_operation && !original.steps.empty());
  const bool forks = trials.forks_per_trace && sandbox.description().native;
  attempts.allow(std::max(options.replays / (forks ? kSlowdownWhenForking : 1),
                          kLeastReplays * attempts.cost_of(attempts.length())));
  while (attempts.length() > 0 && !attempts.is_spent() && shrink_once(attempts)) {
  }
  sandbox.reading = trials.reading;
  return Catch{attempts.best().steps, attempts.best().broken};
}

}  // namespace listcheck::detail
