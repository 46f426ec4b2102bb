#include "search/check.hpp"

#include <filesystem>
#include <utility>

#include "search/contain/replayer.hpp"
#include "search/minimise.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

class Check {
 public:
  Check(Sandbox& sandbox, const CheckOptions& options)
      : sandbox_(sandbox), options_(options), hunt_(options.hunt) {
    hunt_.is_hasty = sandbox.description().native;
  }

  Result run() {
    if (options_.corpus != nullptr) replay_corpus(*options_.corpus);
    if (result_.failures.empty() && !is_interrupted()) search();
    if (result_.failures.empty()) result_.note_gaps(sandbox_.description());
    return std::move(result_);
  }

 private:
  void replay_corpus(const Corpus& corpus) {
    const double started = now();
    std::optional<Replayer> replayer(std::in_place, sandbox_, sandbox_.hang_seconds);
    corpus.for_each(
        [&](const std::string&, const Steps& steps) {
          const Replayed& replayed = replayer->run(steps);
          result_.seconds = now() - started;
          if (replayed.broken.empty()) return !is_interrupted();
          const Catch caught{replayed.steps, replayed.broken};
          result_.tally.add(replayer->tally());
          // Shrinking needs the subject to itself.
          replayer.reset();
          const bool is_real = settle(caught, false);
          replayer.emplace(sandbox_, sandbox_.hang_seconds);
          return !is_real;
        },
        [&](const std::string& message) { result_.notes.push_back(message); });
    result_.tally.add(replayer->tally());
  }

  void search() {
    const double started = now();
    const Hunted hunted = hunt(sandbox_, hunt_);
    result_.tally.add(hunted.tally);
    result_.seconds += now() - started;
    if (!hunted.caught || settle(*hunted.caught, true)) return;

    // The call was only slow.
    if (hunted.caught->broken.has(Property::termination) && std::exchange(hunt_.is_hasty, false))
      return search();
    if (sandbox_.forks_per_trace || hunted.was_first_in_child || !fails_again(hunted))
      return result_.keep(unreproduced(*hunted.caught), options_.corpus);
    sandbox_.forks_per_trace = true;
    result_.notes.emplace_back(kCarriesStateNote);
    search();
  }

  // With the same cases before it, in the same process. Then they are the cause, and not chance.
  bool fails_again(const Hunted& hunted) {
    const Hunted again = hunt(
        sandbox_, {.seed = options_.hunt.seed, .cases = hunted.case_index + 1, .jobs = options_.hunt.jobs});
    return again.caught.has_value();
  }

  // Says whether the trace fails by itself.
  bool settle(const Catch& caught, bool is_new) {
    if (options_.on_shrinking) options_.on_shrinking(caught);
    const std::string spare =
        is_new && options_.corpus != nullptr ? options_.corpus->save_spare(caught.steps) : "";
    // Which signature the search met first is chance, but a saved failure keeps its own.
    std::optional<Failure> failure =
        minimise_or_go_shallow(sandbox_, caught.steps, {.takes_any_shorter = is_new});
    if (failure) result_.keep(std::move(*failure), options_.corpus);
    std::error_code ignored;
    if (result_.errors.empty()) std::filesystem::remove(spare, ignored);
    return failure.has_value();
  }

  Sandbox& sandbox_;
  const CheckOptions& options_;
  HuntOptions hunt_;
  Result result_;
};

}  // namespace

Result check(Sandbox& sandbox, const CheckOptions& options) { return Check(sandbox, options).run(); }

}  // namespace listcheck::detail
