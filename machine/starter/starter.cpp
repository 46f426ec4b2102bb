#include "machine/starter/starter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <list>
#include <set>
#include <tuple>

#include "machine/starter/draft.hpp"
#include "machine/starter/routines.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace starter {
namespace {

namespace fs = std::filesystem;

// Links are resolved, since `..` leads out of a link's target and not back to where the link is.
fs::path real_folder_of(const std::string& file) {
  std::error_code error;
  const fs::path folder = fs::absolute(fs::path(file.empty() ? "." : file), error).parent_path();
  const fs::path real = fs::weakly_canonical(folder, error);
  return error ? folder : real;
}

std::string path_value(const std::string& file, const StarterOptions& options) {
  const fs::path real = real_folder_of(file) / fs::path(file).filename();
  const std::string path = real.lexically_relative(real_folder_of(options.output)).string();
  std::string visible = path;
  std::erase_if(visible, [](char c) { return (c >= 0 && c < ' ') || c == '\x7F'; });
  if (printable(visible) != visible) {
    throw InputError(printable(file), "a descriptor can name a file only in UTF-8; rename it");
  }
  return toml_string(path == "?" ? "./?" : path);
}

// The findings under one CPU and one choice of routines. They point into both, so it stays where it is made.
struct Attempt {
  const Survey& survey;
  Suggestion suggestion;
  Findings findings;
};

void write_files(const Attempt& attempt, const StarterOptions& options, Sheet& sheet) {
  const Survey& survey = attempt.survey;
  const std::string image = path_value(options.image, options);
  const auto placed = [&](std::uint16_t at) {
    return fmt::format("{{ file = {}, at = 0x{:04X} }}", image, at);
  };
  if (!survey.is_raw) {
    sheet.put("image", image);
  } else if (options.at) {
    sheet.put("image", placed(*options.at));
  } else if (attempt.findings.structure) {
    sheet.put("image", placed(*survey.likely_at), "the labels fit there, and the routines ran");
  } else {
    const std::string guess =
        survey.likely_at ? fmt::format(": the labels fit 0x{:04X}", *survey.likely_at) : "";
    sheet.ask("image", "the address where it loads" + guess,
              fmt::format("{{ file = {}, at = {} }}", image, Sheet::kBlank));
  }
  std::vector<std::string> symbols;
  for (const std::string& file : options.symbols)
    symbols.push_back(symbols_value(path_value(file, options), options));
  if (!symbols.empty()) sheet.put("symbols", symbols.size() == 1 ? symbols.front() : toml_list(symbols));
}

void write_machine(const Survey& survey, const Findings& findings, Sheet& sheet) {
  if (!survey.machine) {
    // Flat memory would hide a switch to the wrong bank.
    for (unsigned address = 0; address < survey.rom_end; ++address) {
      if (!findings.memory.written[address]) continue;
      return sheet.ask(
          "machine",
          fmt::format("the routines write to ${:04X} in ROM, as they would to switch banks, but the header's "
                      "mapper is not built in. Name one that works alike, or a machine file",
                      address));
    }
    return;
  }
  const auto ask = [&](const std::string& why) {
    sheet.ask("machine", fmt::format("\"{}\", but {}", survey.machine_name, why));
  };
  if (const std::optional<Address> address = findings.memory.written_in_other_bank) {
    ask(
        fmt::format("{} was written in RAM that init does not leave mapped in. Give a field there its bank, "
                    "as in byte[e, 2]; [boot] runs code that enables RAM",
                    survey.spell_address(*address)));
  } else if (findings.memory.has_switched_banks && !survey.bank_copy() &&
             (findings.shows_fault || !findings.structure)) {
    ask("the routines wrote to the mapper, and some went wrong. If the program keeps a copy of the bank, "
        "give it in each 'set'");
  } else {
    sheet.put_text("machine", survey.machine_name);
  }
}

void write_stale_tail(const Findings& findings, Sheet& sheet) {
  if (findings.fields.stale_tail == StaleTail::always) {
    sheet.put("allow", "[\"stale-tail\"]",
              "an empty list's tail was not null, and no call went wrong for that");
  } else if (findings.fields.stale_tail == StaleTail::sometimes) {
    sheet.ask(
        "allow",
        "an empty list's tail was not always null. If nothing relies on that, [\"stale-tail\"]; or else []");
  }
}

// `tried` are the labels of the routines of every attempt.
Starter write_draft(const Attempt& attempt, const StarterOptions& options, bool is_cpu_known, bool has_habits,
                    std::set<std::string> tried) {
  const Findings& findings = attempt.findings;
  Draft draft{attempt.survey, findings, has_habits};
  Sheet& sheet = draft.sheet;
  sheet.comment("Drafted by running the routines. The comments say what was seen.");
  sheet.put("format", "1");
  if (is_cpu_known || findings.structure) {
    sheet.put_text("cpu", name_of(findings.cpu),
                   is_cpu_known ? "" : "the routines ran on it; --cpu names another");
  } else {
    sheet.ask("cpu", "\"6502\", \"65c02\", \"z80\", \"z80n\" or \"sm83\"; --cpu names it");
  }
  write_machine(attempt.survey, findings, sheet);
  sheet.put_text("model", kModelNames[static_cast<std::size_t>(findings.model)]);
  if (!findings.prototypes.abi.empty()) sheet.put_text("abi", findings.prototypes.abi);
  write_files(attempt, options, sheet);
  write_stale_tail(findings, sheet);
  write_memory(draft);
  write_layout(draft);
  write_operations(draft);

  std::vector<std::string> described;
  for (const std::vector<BoundRoutine>* routines : {&findings.inits, &findings.routines}) {
    for (const BoundRoutine& routine : *routines) {
      if (is_rejected(findings, routine)) continue;
      described.push_back(fmt::format("{}={}", routine.meaning, routine.routine->label));
      tried.erase(routine.routine->label);
    }
  }
  std::vector<std::string> rejected(tried.begin(), tried.end());
  Starter result = sheet.result();
  if (!rejected.empty())
    result.text += "\n# Also tried, and left out: " + printable(join(rejected, ", ")) + "\n";
  result.routines = std::move(described);
  result.rejected = std::move(rejected);
  return result;
}

bool is_convincing(const Findings& findings) {
  const auto is_known = [](const BoundRoutine& routine) {
    return routine.is_known() || routine.routine->is_suggested;
  };
  return findings.structure && std::all_of(findings.routines.begin(), findings.routines.end(), is_known);
}

// Code for the Game Boy may half work on a Z80, where some of its opcodes jump or load. Those leave traces.
int oddities_of(const Findings& findings) {
  return int{findings.shows_fault} + int{!findings.memory.calls_outside.empty()} +
         int{findings.memory.read_unset.any()};
}

Starter draft_by_experiment(const StarterOptions& options, const Judge& judge) {
  std::list<Survey> surveys{survey_program(options)};
  const bool is_cpu_known = surveys.front().cpu.has_value();
  if (!is_cpu_known) {
    const bool is_6502_likely = is_6502(surveys.front().likely_cpu);
    surveys.clear();
    for (const Cpu cpu : {Cpu::z80, Cpu::sm83}) surveys.push_back(survey_program(options, cpu));
    surveys.insert(is_6502_likely ? surveys.begin() : surveys.end(), survey_program(options, Cpu::mos6502));
  }

  const OnProgress on_progress = options.on_progress ? options.on_progress : [](std::string_view) {};
  std::list<Attempt> attempts;
  const Attempt* best = nullptr;
  std::set<std::string> tried;
  for (const Survey& survey : surveys) {
    if (best != nullptr && is_convincing(best->findings) && oddities_of(best->findings) == 0) break;
    for (Suggestion& suggestion : options.operations.empty()
                                      ? suggested_routines(survey)
                                      : std::vector{named_routines(survey, options.operations)}) {
      for (const Routine& routine : suggestion.routines) tried.insert(routine.label);
      Attempt& attempt = attempts.emplace_back(Attempt{survey, std::move(suggestion)});
      attempt.findings =
          experiment(survey, *survey.cpu, attempt.suggestion.model, attempt.suggestion.routines, on_progress);
      const auto merit = [](const Findings& findings) {
        return std::tuple(findings.score, -oddities_of(findings),
                          findings.routines.size() + findings.inits.size());
      };
      if (best == nullptr || merit(attempt.findings) > merit(best->findings)) best = &attempt;
      if (is_convincing(attempt.findings)) break;
    }
  }

  const Starter strict = write_draft(*best, options, is_cpu_known, true, tried);
  if (!strict.blanks.empty()) return strict;
  on_progress("checking the draft");
  const std::optional<Property> failed = judge(strict.text);
  if (!failed) return strict;
  // The search may reach a path that the experiments did not, and a habit that it breaks there is no fault.
  const Starter plain = write_draft(*best, options, is_cpu_known, false, tried);
  return plain.text == strict.text || judge(plain.text) == failed ? strict : plain;
}

}  // namespace
}  // namespace starter

Starter draft_descriptor(const StarterOptions& options, const Judge& judge) {
  return starter::draft_by_experiment(options, judge);
}

}  // namespace listcheck::detail
