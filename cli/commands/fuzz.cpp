// `fuzz`, and `merge`, which is a campaign that runs nothing new.
#include <filesystem>

#include "cli/command.hpp"
#include "cli/fuzzer.hpp"
#include "cli/output/campaign_status.hpp"
#include "cli/output/campaign_summary.hpp"
#include "cli/output/console.hpp"
#include "cli/output/reporter.hpp"
#include "fuzz/engine/libfuzzer.hpp"
#include "fuzz/engine/native_coverage.hpp"
#include "report/lcov.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultSeconds = 60;

std::vector<Target> open_watched_targets(const Options& options) {
  std::vector<Target> targets = open_targets(options.arguments, options);
  const auto is_native = [](const Target& target) { return target.spec().native; };
  if (std::any_of(targets.begin(), targets.end(), is_native) && !has_native_coverage())
    hand_over_to_fuzzer(options);
  return targets;
}

void save_lcov(const std::string& path, std::span<CampaignResult> outcomes) {
  std::string text;
  for (CampaignResult& outcome : outcomes) {
    const std::string records = lcov_records(outcome.code);
    if (const std::vector<std::string> missing = missing_sources(outcome.code); !missing.empty()) {
      outcome.result.notes.push_back("--lcov leaves out the source that was not found: " +
                                     join(missing, ", "));
    } else if (records.empty()) {
      outcome.result.notes.emplace_back(
          "nothing went to --lcov, which needs a symbol file with source lines");
    }
    text += records;
  }
  try {
    save_atomically(path, text);
  } catch (const SystemError& error) {
    outcomes.back().result.errors.emplace_back(error.what());
  }
}

Exit run_and_report(std::span<Target> targets, CampaignOptions campaign, const Options& options,
                    Reporter& reporter) {
  std::vector<FuzzedSubject> fuzzed;
  for (Target& target : targets)
    fuzzed.push_back({target.sandbox, target.corpus, sources_of(target, options)});
  CampaignStatus status(campaign.seconds);
  campaign.jobs = reporter.jobs();
  campaign.on_progress = [&](const CampaignTotals& totals) { status.show(totals); };
  campaign.on_failure = CampaignStatus::announce;
  campaign.on_error = [](const std::string& message) { print_error(message + "; the run goes on"); };

  std::vector<CampaignResult> outcomes = run_campaign(fuzzed, campaign);
  if (!options.lcov.empty()) save_lcov(options.lcov, outcomes);
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const CampaignResult& outcome = outcomes[index];
    reporter.add({.target = targets[index],
                  .result = outcome.result,
                  .text = campaign_text(outcome, targets[index].corpus.folder()),
                  .add_json = [&outcome](Json& json) { add_campaign(json, outcome); }});
  }
  return reporter.finish();
}

Exit run_fuzz(const Options& options) {
  if (!has_libfuzzer()) {
    throw InputError(
        "this program was built without libFuzzer's runtime, libclang_rt.fuzzer_no_main. Install it (on "
        "Debian: libclang-rt-dev), then configure and build again.");
  }
  std::vector<Target> targets = open_watched_targets(options);
  Reporter reporter(options);
  const CampaignOptions campaign{
      .seed = reporter.seed(),
      .cases = options.cases,
      .seconds = options.cases ? options.seconds : options.seconds.value_or(kDefaultSeconds),
      .shard = options.shard};
  return run_and_report(targets, campaign, options, reporter);
}

Exit run_merge(const Options& options) {
  for (const std::string& root : options.sources) {
    std::error_code ignored;
    if (!fs::is_directory(root, ignored)) throw InputError(root, "--from needs the folder of a corpus");
  }
  std::vector<Target> targets = open_watched_targets(options);
  Reporter reporter(options);
  // A trace that seems redundant without some operations may not be with them.
  const bool prunes_old = options.only.empty() && options.except.empty();
  return run_and_report(targets, {.cases = 0, .prunes_old = prunes_old}, options, reporter);
}

}  // namespace

Command fuzz_command() {
  return {.name = "fuzz",
          .summary =
              "Search by coverage, for a minute unless told otherwise, and report each distinct fault. "
              "With no subject: every sound one",
          .arguments = "[SUBJECT...]",
          .flags = {"--shard", "--lcov"},
          .examples = {"fuzz sprites.toml --time 8h",
                       "fuzz sprites.toml --time 8h --shard 3/16 --corpus /shared/corpus"},
          .run = run_fuzz};
}

Command merge_command() {
  return {
      .name = "merge",
      .summary =
          "Bring in other corpora, drop redundant traces, and report the faults and coverage of the whole",
      .arguments = "[SUBJECT...]",
      .flags = {"--from", "--lcov"},
      .examples = {"merge sprites.toml --from laptop/corpus"},
      .run = run_merge};
}

}  // namespace listcheck::detail
