#include "search/check.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "cli/output/reporter.hpp"
#include "cli/output/shrink_status.hpp"
#include "report/occupancy.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// A search of a second gains nothing from more.
constexpr unsigned kMostJobsByDefault = 8;

Exit run_check(const Options& options) {
  std::vector<Target> targets = open_targets(options.arguments, options);
  // A corpus that cannot be read is refused now, and not once there are results to lose.
  for (const Target& target : targets) target.corpus.files();
  Reporter reporter(options);
  const bool is_brief = !options.jobs && !options.seconds && !options.cases;
  const unsigned jobs = is_brief ? std::min(reporter.jobs(), kMostJobsByDefault) : reporter.jobs();
  for (Target& target : targets) {
    const SubjectSpec& subject = target.spec();
    const auto on_progress = [&](const Tally& tally) {
      if (!progress_is_due()) return;
      show_progress(fmt::format("{}: {}, up to {}", subject.name, counted(tally.operations(), "operation"),
                                occupancy_text(tally.peak_live, subject)));
    };
    ShrinkStatus status;
    const auto on_shrinking = [&](const Catch& caught) {
      status.begin(subject, caught.broken.first(), caught.steps.size());
    };
    const HuntOptions hunt{reporter.seed(), options.cases, options.seconds, jobs, on_progress};
    reporter.add({target, check(target.sandbox, {hunt, &target.corpus, on_shrinking, std::ref(status)})});
  }
  return reporter.finish();
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary =
          "Replay the corpus, then run random traces and shrink what fails. With no subject: every sound one",
      .arguments = "[SUBJECT...]",
      .examples = {"check soa-roots/6502", "check sprites.toml --time 90s",
                   "check --seed 7 --cases 1000 --json"},
      .run = run_check};
}

}  // namespace listcheck::detail
