#include "machine/starter/starter.hpp"

#include <fmt/core.h>

#include <listcheck/detail/built_ins.hpp>

#include <algorithm>
#include <filesystem>

#include "machine/starter/proposal.hpp"
#include "machine/symbols/words.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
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

void write_files(const Survey& survey, const StarterOptions& options, Sheet& sheet) {
  const std::string image = path_value(options.image, options);
  if (!survey.is_raw) {
    sheet.put("image", image);
  } else if (options.at) {
    sheet.put("image", fmt::format("{{ file = {}, at = 0x{:04X} }}", image, *options.at));
  } else {
    const std::string guess =
        survey.likely_at ? fmt::format(": the labels fit 0x{:04X}", *survey.likely_at) : "";
    sheet.ask("image", "the address where it loads" + guess,
              fmt::format("{{ file = {}, at = {} }}", image, Sheet::kBlank));
  }
  std::vector<std::string> symbols;
  for (const std::string& file : options.symbols) {
    const std::string path = path_value(file, options);
    symbols.push_back(options.symbol_format.empty() ? path
                                                    : fmt::format("{{ file = {}, format = {} }}", path,
                                                                  toml_string(options.symbol_format)));
  }
  if (!symbols.empty())
    sheet.put("symbols", symbols.size() == 1 ? symbols.front() : "[" + join(symbols, ", ") + "]");
}

// C promises that globals start at zero, which the start-up code would see to.
void write_zeroed(const Survey& survey, std::string_view start, std::string_view size, Sheet& sheet) {
  if (!survey.table.find(start) || survey.table.find(size).value <= 0) return;
  sheet.put("zeroed", fmt::format("[\"{0}..{0} + {1} - 1\"]", start, size), "C's globals start at zero");
}

void write_memory(const Survey& survey, bool is_c, Sheet& sheet) {
  const bool is_cc65 = is_c && survey.is_cc65();
  const bool is_sdcc = is_c && survey.is_sdcc();
  if (is_cc65 || survey.is_cartridge || (is_sdcc && survey.table.find("l__DATA").value > 0))
    sheet.table("memory");
  if (survey.bank) sheet.put("bank", std::to_string(*survey.bank), "the bank that holds the routines");
  if (survey.is_cartridge) sheet.put("rom", "[\"0..$7FFF\"]");
  if (is_cc65 && survey.table.find("__STACKSTART__")) sheet.put_text("c_stack", "__STACKSTART__");
  if (is_cc65) write_zeroed(survey, "__BSS_RUN__", "__BSS_SIZE__", sheet);
  if (is_sdcc) write_zeroed(survey, "s__DATA", "l__DATA", sheet);
  if (is_sdcc && survey.table.find("l__INITIALIZER").value > 0 && survey.table.find("_main")) {
    sheet.table("boot");
    sheet.ask("from", "the start-up code, which copies initial values to RAM: 0x100 in SDCC's own");
    sheet.put_text("until", "_main");
  }
}

}  // namespace

Starter draft_descriptor(const StarterOptions& options) {
  const Survey survey = survey_program(options);
  const ModelKind model = guess_model(survey);
  const std::vector<ProposedRoutine> routines = choose_routines(survey, model);
  // The linkers of both compilers also link assembly, whose labels have no underscore before them.
  const auto is_from_c = [](const ProposedRoutine& routine) {
    return last_part(routine.name->text).starts_with('_');
  };
  const bool is_c =
      (survey.is_cc65() || survey.is_sdcc()) && std::all_of(routines.begin(), routines.end(), is_from_c);

  Sheet sheet;
  sheet.comment(
      "Guessed from the names of labels. Read each line against the source, and fill in each question mark.");
  sheet.put("format", "1");
  if (survey.cpu) {
    sheet.put_text("cpu", name_of(*survey.cpu));
  } else {
    sheet.ask("cpu", "\"6502\", \"65c02\", \"z80\", \"z80n\" or \"sm83\"");
  }
  sheet.put_text("model", kModelNames[static_cast<std::size_t>(model)], "lists, pool or map");
  if (is_c && survey.is_cc65()) sheet.put_text("abi", "cc65");
  if (is_c && !survey.is_cc65())
    sheet.put_text("abi", "sdcccall1", "sdcccall0 before SDCC 4.2, or with --sdcccall 0");
  write_files(survey, options, sheet);
  write_memory(survey, is_c, sheet);
  const LayoutFacts layout = propose_layout(survey, model, sheet);
  propose_operations(survey, model, routines, layout, is_c, sheet);
  return sheet.result();
}

}  // namespace listcheck::detail
