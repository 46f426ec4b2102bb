#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "machine/load.hpp"
#include "machine/starter/starter.hpp"
#include "machine/symbols/symbol_file.hpp"
#include "props/assumptions.hpp"
#include "props/names.hpp"
#include "report/json.hpp"
#include "search/check.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

// The more telling come first.
constexpr std::string_view kSymbolExtensions[] = {".noi", ".sld", ".lbl", ".dbg",
                                                  ".sym", ".nm",  ".elf", ".map"};

// For game.prg: game.lbl or the like, if there is one that reads as symbols. Of ld65's two files each has
// what the other lacks.
std::vector<std::string> symbols_beside(const Options& options) {
  std::vector<std::string> found;
  for (const std::string_view extension : kSymbolExtensions) {
    if (!found.empty() && extension != ".dbg") break;
    const std::string file = fs::path(options.arguments[0]).replace_extension(extension).string();
    std::error_code absent;
    if (!fs::is_regular_file(file, absent)) continue;
    try {
      read_symbols(file, read_bytes(file, kSymbolFileLimit), {.format = options.symbol_format});
      found.push_back(file);
    } catch (const InputError&) {
      // Nobody asked for this file, unless they named its format.
      if (!options.symbol_format.empty()) throw;
    }
  }
  return found;
}

// What a short check says of a draft.
struct Verdict {
  std::optional<Status> status;  // nothing if it does not load
  std::optional<Property> property;
  std::string sentence;
  std::vector<std::string> warnings;
};

// It saves no trace: the user's own `check` does that, with a full report.
Verdict check_draft(const std::string& text, const std::string& path, const Options& options) {
  constexpr double kSeconds = 0.7;
  // The descriptor's folder may not be there yet, so no path can lead through it.
  const std::string place = final_path(path);
  const auto files = [&](const std::string& file, std::size_t limit) {
    return file == place ? text : read_bytes(fs::path(file).lexically_normal(), limit);
  };
  try {
    const std::unique_ptr<Subject> subject = load_descriptor(place, path, files);
    Sandbox sandbox(*subject);
    const std::optional<double> seconds = options.seconds || options.cases ? options.seconds : kSeconds;
    const Result result =
        check(sandbox, {{options.seed.value_or(1), options.cases, seconds, options.jobs.value_or(1)}});
    std::vector<std::string> warnings = result.failures.empty() ? result.gaps : std::vector<std::string>();
    for (const std::string& assumption : subject->spec().assumptions) {
      if (assumption.starts_with(kNoBankSwitched)) warnings.push_back("it assumes that " + assumption);
    }
    if (result.failures.empty())
      return {result.status(),
              {},
              fmt::format("{} {}, in a short check", name_of(result.status()), path),
              warnings};
    const Failure& failure = result.failures.front();
    const std::string step =
        failure.steps.empty() ? "init"
                              : fmt::format("step {}, {}", failure.steps.size(),
                                            subject->spec().operations[failure.steps.back().operation].name);
    return {Status::fail, failure.signature(),
            fmt::format("FAIL {}: {} at {}", path, name_of(failure.signature()), step), warnings};
  } catch (const InputError& error) {
    return {.sentence = fmt::format("It does not load as it is: {}", error.what())};
  }
}

std::string as_json(const StarterOptions& request, const Starter& starter, const Verdict& verdict) {
  Json blanks = Json::array();
  for (const Blank& blank : starter.blanks)
    blanks.push_back({{"line", blank.line}, {"key", blank.key}, {"hint", blank.hint}});
  Json document{{"file", request.output}, {"symbols", request.symbols}, {"blanks", blanks}};
  if (verdict.status) document["status"] = std::string(name_of(*verdict.status));
  if (verdict.property) document["property"] = std::string(name_of(*verdict.property));
  return json_document(document);
}

std::string as_text(const StarterOptions& request, const Starter& starter, const Verdict& verdict,
                    const std::string& program) {
  const std::string source = request.symbols.empty() ? "no symbols; --symbols FILE would name its variables"
                                                     : "the labels in " + join(request.symbols, ", ");
  std::string text = printable(fmt::format("Wrote {}, with {}.", request.output, source)) + "\n";
  if (request.operations.empty()) {
    const std::string tried = starter.routines.empty() ? "no routine" : join(starter.routines, ", ");
    text += wrapped("The names suggested ", printable(tried) + ". --op NAME=LABEL names others.", 2);
    if (!starter.rejected.empty())
      text += wrapped("Also tried, and left out: ", printable(join(starter.rejected, ", ")) + ".", 2);
  }
  text += starter.blanks.empty() ? "\n" + printable(verdict.sentence) + "\n" : "\nLeft to fill in:\n";
  for (const std::string& warning : verdict.warnings) text += wrapped("  warning: ", printable(warning), 4);
  for (const Blank& blank : starter.blanks)
    text += wrapped(fmt::format("  line {}, {}: ", blank.line, printable(blank.key)), blank.hint, 6);
  return text + fmt::format("\nRead it against your source, and then run:\n  {} check {}\n",
                            printable(shell_word(program)), printable(shell_word(request.output)));
}

[[noreturn]] void refuse_to_overwrite(const std::string& path) {
  throw InputError(path, "already exists, and init never overwrites; name another file with -o");
}

Exit run_init(const Options& options) {
  const std::string& image = options.arguments[0];
  StarterOptions request{
      .image = image,
      .symbols = options.symbols.empty() ? symbols_beside(options) : options.symbols,
      .cpu = options.cpu,
      .at = options.at,
      .symbol_format = options.symbol_format,
      .on_progress = [](std::string_view stage) { show_progress("init: " + printable(stage)); },
      .output = options.output.empty() ? fs::path(image).stem().string() + ".toml" : options.output};
  for (const auto& [operation, routine] : options.routines)
    request.operations.push_back({operation, routine});
  // Now, and not only once the experiments are over.
  if (std::error_code absent; fs::is_regular_file(request.output, absent))
    refuse_to_overwrite(request.output);

  std::map<std::string, Verdict> verdicts;
  const Starter starter = draft_descriptor(request, [&](const std::string& text) {
    return (verdicts[text] = check_draft(text, request.output, options)).property;
  });
  if (!save_new(request.output, starter.text)) refuse_to_overwrite(request.output);
  const Verdict& verdict = verdicts[starter.text];
  print(options.json ? as_json(request, starter, verdict)
                     : as_text(request, starter, verdict, options.program));
  return Exit::held;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Write a descriptor for a 6502, Z80 or Game Boy program, by running its routines",
          .arguments = "IMAGE",
          .flags = {"--op", "--symbols", "--cpu", "--at", "--symbol-format", "--output", "--json"},
          .gives_verdict = false,
          .examples = {"init game.prg --op init=reset --op push_back=spawn --op remove=kill",
                       "init game.bin --at 0x8000 --cpu z80 -o ships.toml"},
          .run = run_init};
}

}  // namespace listcheck::detail
