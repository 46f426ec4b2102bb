#include "search/prove/prove.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/exploring.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string conclusion(const Proof& proof) {
  const Explored& explored = proof.explored;
  const std::string states = counted(explored.states, "state");
  if (proof.is_complete()) return fmt::format("proved: {}, and every trace holds, however long", states);
  if (explored.caught) return fmt::format("No shorter trace fails ({} searched).", states);
  return fmt::format("covered: {}; every trace of up to {} holds", states,
                     counted(explored.depth, "operation"));
}

Exit run(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const Description& subject = target.description();
  Reporter reporter(options);
  const Proof proof = prove(target.sandbox, exploring(options, reporter, subject), &target.corpus);

  const Explored& explored = proof.explored;
  const auto add_json = [&](Json& json) {
    for (const std::string& assumption : proof.assumptions) json["assumptions"].push_back(assumption);
    json["states"] = explored.states;
    json["complete"] = proof.is_complete();
    json["depth"] = explored.depth;
  };
  reporter.add({target, proof.result, assumed_lines(proof.assumptions) + wrapped("  ", conclusion(proof), 4),
                add_json});
  return reporter.finish();
}

}  // namespace

Command prove_command() {
  return {.name = "prove",
          .summary = "Try every operation in every state that a small pool can reach",
          .arguments = "SUBJECT",
          .flags = {"--depth", "--max-states", "--values", "--keys", "--memory"},
          .examples = {"prove free-used/z80/small", "prove sprites.toml --values 0 --depth 8"},
          .run = run};
}

}  // namespace listcheck::detail
