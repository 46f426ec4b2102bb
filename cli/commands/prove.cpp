#include "search/prove/prove.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/exploring.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string conclusion(const Proof& proof, bool is_refuted) {
  const Explored& explored = proof.explored;
  const std::string states = counted(explored.states, "state");
  if (is_refuted) return fmt::format("No proof: the failure lies outside the {} searched.", states);
  if (proof.is_complete()) return fmt::format("proved: {}, and every trace holds, however long", states);
  if (explored.caught) return fmt::format("No shorter trace fails ({} searched).", states);
  return fmt::format("covered: {}; every trace of up to {} holds", states,
                     counted(explored.depth, "operation"));
}

// Random traces do not keep to the proof's limits. The page says that they held, but charts of them would
// pass for the proof's own.
void cross_check(Entry& entry, const Reporter& reporter) {
  reporter.sample(entry);
  Json sample = Json::parse(entry.charts);
  if (sample.contains("operations")) entry.charts = Json{{"crossChecked", sample["operations"]}}.dump();
}

Exit run_prove(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const SubjectSpec& subject = target.spec();
  Reporter reporter(options);
  const Proof proof = prove(target.sandbox, exploring(options, reporter, subject), &target.corpus);

  const Explored& explored = proof.explored;
  Entry entry{target, proof.result};
  if (!options.html.empty()) cross_check(entry, reporter);
  const bool is_refuted = entry.result.failures.size() > proof.result.failures.size();
  entry.add_json = [&](Json& json) {
    for (const std::string& assumption : proof.assumptions) json["assumptions"].push_back(assumption);
    json["states"] = explored.states;
    json["complete"] = proof.is_complete() && !is_refuted;
    json["depth"] = explored.depth;
  };
  entry.text = assumed_lines(proof.assumptions) + wrapped("  ", conclusion(proof, is_refuted), 4);
  reporter.add(std::move(entry));
  return reporter.finish();
}

}  // namespace

Command prove_command() {
  return {.name = "prove",
          .summary = "Try every operation in every state that a small pool can reach",
          .arguments = "SUBJECT",
          .flags = {"--depth", "--max-states", "--values", "--keys", "--sizes", "--memory"},
          .examples = {"prove free-used/z80/small", "prove sprites.toml --values 0 --depth 8"},
          .run = run_prove};
}

}  // namespace listcheck::detail
