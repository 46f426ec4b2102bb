#include <fmt/core.h>

#include <filesystem>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "machine/starter/starter.hpp"
#include "machine/symbols/symbol_file.hpp"
#include "report/json.hpp"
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

std::string as_json(const StarterOptions& request, const Starter& starter) {
  Json blanks = Json::array();
  for (const Blank& blank : starter.blanks)
    blanks.push_back({{"line", blank.line}, {"key", blank.key}, {"hint", blank.hint}});
  return json_document({{"file", request.output}, {"symbols", request.symbols}, {"blanks", blanks}});
}

std::string as_text(const StarterOptions& request, const Starter& starter, const std::string& program) {
  const std::string source = request.symbols.empty() ? "no symbols; --symbols FILE would name the routines"
                                                     : "the labels in " + join(request.symbols, ", ");
  std::string text = printable(fmt::format("Wrote {}, from {}.", request.output, source)) + "\n";
  if (!starter.blanks.empty()) text += "\nLeft to fill in:\n";
  for (const Blank& blank : starter.blanks)
    text += wrapped(fmt::format("  line {}, {}: ", blank.line, blank.key), printable(blank.hint), 6);
  return text + fmt::format("\nRead its guesses against your source, and then run:\n  {} check {}\n",
                            printable(shell_word(program)), printable(shell_word(request.output)));
}

Exit run_init(const Options& options) {
  const std::string& image = options.arguments[0];
  const StarterOptions request{
      .image = image,
      .symbols = options.symbols.empty() ? symbols_beside(options) : options.symbols,
      .cpu = options.cpu,
      .at = options.at,
      .symbol_format = options.symbol_format,
      .output = options.output.empty() ? fs::path(image).stem().string() + ".toml" : options.output};
  const Starter starter = draft_descriptor(request);
  if (!save_new(request.output, starter.text))
    throw InputError(request.output, "already exists, and init never overwrites; name another file with -o");
  print(options.json ? as_json(request, starter) : as_text(request, starter, options.program));
  return Exit::held;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Write a starter descriptor for a 6502, Z80 or Game Boy program",
      .arguments = "IMAGE",
      .flags = {"--symbols", "--cpu", "--at", "--symbol-format", "--output", "--json"},
      .gives_verdict = false,
      .examples = {"init game.prg --symbols game.lbl", "init game.bin --at 0x8000 --cpu z80 -o ships.toml"},
      .run = run_init};
}

}  // namespace listcheck::detail
