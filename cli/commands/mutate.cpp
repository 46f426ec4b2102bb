#include "search/mutate/mutate.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "cli/output/reporter.hpp"
#include "props/names.hpp"
#include "report/text/path_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::map<Property, std::size_t> kills_by_property(const Mutation& mutation) {
  std::map<Property, std::size_t> kills;
  for (const MutantStatus& status : mutation.statuses) {
    if (status.killed_by) ++kills[*status.killed_by];
  }
  return kills;
}

std::vector<const Mutant*> survivors_of(const Mutation& mutation) {
  std::vector<const Mutant*> survivors;
  for (std::size_t index = 0; index < mutation.statuses.size(); ++index) {
    if (mutation.statuses[index].survived()) survivors.push_back(&mutation.list.mutants[index]);
  }
  return survivors;
}

std::string survivors_text(const Mutation& mutation) {
  const std::vector<const Mutant*> survivors = survivors_of(mutation);
  if (survivors.empty()) return {};
  std::size_t label_width = 0, text_width = 0;
  for (const Mutant* mutant : survivors) {
    label_width = std::max(label_width, mutant->label.size());
    text_width = std::max(text_width, mutant->original.size());
  }
  std::string text = fmt::format("\n  No check noticed {}:\n", counted(survivors.size(), "mutant"));
  for (const Mutant* mutant : survivors) {
    const std::string line =
        fmt::format("{}  {:<{}}  {:<{}}  ->  {}{}", address_text(mutant->address, mutant->bank),
                    mutant->label, label_width, mutant->original, text_width,
                    mutant->alteration == Alteration::drop ? "(dropped)" : mutant->altered,
                    mutant->source.empty() ? "" : "  ; " + mutant->source);
    text += "    " + printable(line) + "\n";
  }
  return text + "\n" +
         wrapped(
             "  ",
             "Each either changes nothing that matters, or shows something that the descriptor could say.",
             2);
}

std::string mutation_text(const Mutation& mutation) {
  const std::size_t tried = mutation.tried();
  if (tried == 0) return {};
  // Rounded down, so that 100% means all.
  const std::size_t per_mille = 1000 * mutation.killed() / tried;
  std::string text = fmt::format("\n  Killed {} of {} ({}.{}%), made from {}.\n",
                                 with_commas(mutation.killed()), counted(tried, "mutant"), per_mille / 10,
                                 per_mille % 10, counted(mutation.list.instructions, "instruction"));
  std::vector<std::string> kills;
  for (const auto& [property, count] : kills_by_property(mutation))
    kills.push_back(fmt::format("{} {}", name_of(property), with_commas(count)));
  if (!kills.empty()) text += wrapped("  ", "by: " + join(kills, ", "), 4);
  if (mutation.list.rewritten != 0) {
    text += fmt::format("  left alone: {} that the program writes itself\n",
                        counted(mutation.list.rewritten, "instruction"));
  }
  return text + survivors_text(mutation);
}

void add_json(const Mutation& mutation, Json& json) {
  json["mutants"] = mutation.tried();
  json["killed"] = mutation.killed();
  json["untried"] = mutation.statuses.size() - mutation.tried();
  json["killed_by"] = Json::object();
  for (const auto& [property, count] : kills_by_property(mutation))
    json["killed_by"][std::string(name_of(property))] = count;
  json["survivors"] = Json::array();
  for (const Mutant* mutant : survivors_of(mutation)) {
    json["survivors"].push_back({{"address", mutant->address},
                                 {"bank", mutant->bank},
                                 {"label", printable(mutant->label)},
                                 {"kind", name_of(mutant->alteration)},
                                 {"original", printable(mutant->original)},
                                 {"altered", printable(mutant->altered)}});
  }
}

void show(const Mutation& mutation) {
  if (!progress_is_due()) return;
  show_progress(fmt::format("{} of {} tried, {} killed", with_commas(mutation.tried()),
                            counted(mutation.statuses.size(), "mutant"), with_commas(mutation.killed())));
}

Exit run_mutate(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  Reporter reporter(options);
  const HuntOptions hunt{reporter.seed(), options.cases, options.seconds, reporter.jobs()};
  const Mutation mutation = mutate(target.sandbox, {{hunt, &target.corpus}, show});
  reporter.add(
      {target, mutation.result, mutation_text(mutation), [&](Json& json) { add_json(mutation, json); }});
  return reporter.finish();
}

}  // namespace

Command mutate_command() {
  return {.name = "mutate",
          .summary = "Alter the subject's instructions one at a time, and list those that no check notices",
          .arguments = "SUBJECT",
          .examples = {"mutate soa-roots/6502", "mutate sprites.toml --seed 7 --json"},
          .run = run_mutate};
}

}  // namespace listcheck::detail
