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
    hunt_.is_hasty = sandbox.spec().native;
  }

  Result run() {
    if (options_.corpus != nullptr) replay_corpus(*options_.corpus);
    if (result_.failures.empty() && !is_interrupted()) search();
    if (result_.failures.empty()) result_.note_gaps(sandbox_.spec());
    return std::move(result_);
  }

 private:
  void replay_corpus(const Corpus& corpus) {
    const double started = now();
    std::optional<Replayer> replayer(std::in_place, sandbox_, sandbox_.hang_seconds);
    bool is_first = true;
    result_.replayed = 0;
    corpus.for_each(
        [&](const std::string& path, const Steps& steps) {
          const bool is_alone = std::exchange(is_first, false) || sandbox_.forks_per_trace;
          const Replayed& replayed = replayer->run(steps);
          ++*result_.replayed;
          result_.seconds = now() - started;
          if (replayed.broken.empty()) return !is_interrupted();
          const Catch caught{replayed.steps, replayed.broken};
          result_.tally.add(replayer->tally());
          // Shrinking needs the subject to itself.
          replayer.reset();
          if (!minimise_and_keep(caught, false))
            judge_unrepeated(caught, !is_alone && fails_again(corpus, path));
          replayer.emplace(sandbox_, sandbox_.hang_seconds);
          return result_.failures.empty();
        },
        [&](const std::string& message) { result_.notes.push_back(message); });
    result_.tally.add(replayer->tally());
  }

  void search() {
    const double started = now();
    const Hunted hunted = hunt(sandbox_, hunt_);
    result_.tally.add(hunted.tally);
    if (hunted.has_cut_a_case && !hunted.caught) result_.notes.emplace_back(kCutShortNote);
    result_.seconds += now() - started;
    if (!hunted.caught || (!was_a_false_hang(*hunted.caught) && minimise_and_keep(*hunted.caught, true)))
      return;

    // The call was only slow.
    if (hunted.caught->broken.has(Property::termination) && std::exchange(hunt_.is_hasty, false)) {
      if (const std::optional<double> seconds = options_.hunt.seconds)
        hunt_.seconds = std::max(started_ + *seconds - now(), *seconds / 10);
      return search();
    }
    const bool was_alone = sandbox_.forks_per_trace || hunted.was_first_in_child;
    judge_unrepeated(*hunted.caught, !was_alone && fails_again(hunted));
    if (result_.failures.empty()) search();
  }

  // A hasty search takes a burst of page faults for a hang, which is not worth trying to shrink.
  bool was_a_false_hang(const Catch& caught) {
    return hunt_.is_hasty && caught.broken.has(Property::termination) &&
           Replayer(sandbox_, 2 * sandbox_.short_hang_seconds()).run(caught.steps).broken.empty();
  }

  // A trace that holds by itself has still failed, unless the traces before it were the cause.
  void judge_unrepeated(const Catch& caught, bool needs_earlier_traces) {
    if (needs_earlier_traces) {
      sandbox_.forks_per_trace = true;
      result_.notes.emplace_back(kCarriesStateNote);
    } else {
      result_.keep(unreproduced(caught), options_.corpus);
    }
  }

  // With the same cases before it, in the same process. Then they are the cause, and not chance.
  bool fails_again(const Hunted& hunted) {
    const Hunted again = hunt(
        sandbox_, {.seed = options_.hunt.seed, .cases = hunted.case_index + 1, .jobs = options_.hunt.jobs});
    return again.caught.has_value();
  }

  bool fails_again(const Corpus& corpus, const std::string& last) {
    Replayer replayer(sandbox_, sandbox_.hang_seconds);
    bool fails = false;
    corpus.for_each(
        [&](const std::string& path, const Steps& steps) {
          fails = !replayer.run(steps).broken.empty();
          return !fails && path != last;
        },
        [](const std::string&) {});
    return fails;
  }

  // Says whether the trace fails by itself.
  bool minimise_and_keep(const Catch& caught, bool is_new) {
    if (options_.on_shrinking) options_.on_shrinking(caught);
    const std::string spare =
        is_new && options_.corpus != nullptr ? options_.corpus->save_spare(caught.steps) : "";
    // Which signature the search met first is chance, but a saved failure keeps its own.
    ShrinkOptions shrinking{.takes_any_shorter = is_new, .on_progress = options_.on_shrink_progress};
    if (options_.hunt.seconds) shrinking.deadline = shrink_deadline(started_ + *options_.hunt.seconds);
    std::optional<Failure> failure = minimise_or_go_shallow(sandbox_, caught.steps, shrinking);
    std::error_code ignored;
    if (failure) {
      result_.keep(std::move(*failure), options_.corpus, spare);
    } else {
      std::filesystem::remove(spare, ignored);
    }
    return failure.has_value();
  }

  Sandbox& sandbox_;
  const CheckOptions& options_;
  HuntOptions hunt_;
  double started_ = now();
  Result result_;
};

}  // namespace

Result check(Sandbox& sandbox, const CheckOptions& options) { return Check(sandbox, options).run(); }

}  // namespace listcheck::detail
