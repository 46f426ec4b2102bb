#include "cli/flags.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/flag_values.hpp"

namespace listcheck::detail {
namespace {

using Text = const std::string&;

constexpr std::uint64_t kAny = ~std::uint64_t{0};
constexpr std::uint64_t kMostJobs = 1024;

const Flag kFlags[] = {
    {"--seed", "N", "Where the random search starts (default: a new one each run)",
     [](Options& options, Text text) { options.seed = number_between(text, 0, kAny); }},
    {"--cases", "N", "How many random traces to run on each subject",
     [](Options& options, Text text) { options.cases = number_between(text, 0, kAny >> 1); }},
    {"--time", "TIME", "How long to search: 90s, 30m, 8h",
     [](Options& options, Text text) { options.seconds = duration_of(text); }},
    {"--jobs", "N", "How many processes search at once (default: one for each core)",
     [](Options& options, Text text) { options.jobs = number_between(text, 1, kMostJobs); }},
    {"--hang-time", "TIME", "The CPU time after which a native call has hung (default: 1s)",
     [](Options& options, Text text) { options.hang_seconds = duration_of(text); }},
    {"--corpus", "DIR", "Where traces are read and saved, in a folder per subject (default: corpus)",
     [](Options& options, Text text) { options.corpus = destination_of(text); }},
    {"--only", "NAMES", "Run only these operations, such as push_back,remove",
     [](Options& options, Text text) { add_names(options.only, text); }},
    {"--except", "NAMES", "Leave out these operations, to get past a known fault",
     [](Options& options, Text text) { add_names(options.except, text); }},
    {"--json", "", "Print one JSON document and nothing else",
     [](Options& options, Text) { options.json = true; }},

    // replay
    {"--steps", "", "Show the state after each operation",
     [](Options& options, Text) { options.steps = true; }},

    // init
    {"--op", "NAME=LABEL", "The routine that does an operation, such as remove=kill; give one for each",
     [](Options& options, Text text) { options.routines.push_back(assignment_of(text)); }},
    {"--symbols", "FILE", "The labels; may be given again (default: a symbol file of the image's name)",
     [](Options& options, Text text) { options.symbols.push_back(path_of(text)); }},
    {"--cpu", "CPU", "6502, 65c02, z80, z80n or sm83 (default: as the files suggest)",
     [](Options& options, Text text) { options.cpu = text; }},
    {"--at", "ADDRESS", "Where a raw image loads",
     [](Options& options, Text text) { options.at = number_between(text, 0, 0xFFFF); }},
    {"--symbol-format", "NAME", "The symbols' format, where their content leaves it open",
     [](Options& options, Text text) { options.symbol_format = text; }},

    // init, export
    {"-o,--output", "FILE",
     "The file to write (default: for init the image's name with .toml, for export standard output)",
     [](Options& options, Text text) { options.output = path_of(text); }},

    // fuzz, merge
    {"--shard", "I/N", "Be the Ith of N campaigns that share a corpus; count from 0 or from 1",
     [](Options& options, Text text) { options.shard = shard_of(text); }},
    {"--lcov", "FILE", "Write the source lines that were reached as an LCOV tracefile",
     [](Options& options, Text text) { options.lcov = destination_of(text); }},
    {"--from", "DIR", "A corpus to bring in, which is only read; may be given again",
     [](Options& options, Text text) { options.sources.push_back(path_of(text)); }},

    // prove, cycles
    {"--depth", "N", "Stop once every trace of N operations has been tried",
     [](Options& options, Text text) { options.depth = number_between(text, 0, kAny); }},
    {"--max-states", "N", "Stop rather than keep more states than this",
     [](Options& options, Text text) { options.max_states = number_between(text, 1, kAny); }},
    {"--values", "LIST", "The values to try, such as 0,1,0xFF or 0..3 (default: 0 and all ones)",
     [](Options& options, Text text) { add_numbers(options.values, text); }},
    {"--keys", "LIST", "The keys to try (default: five, some of which share a bucket)",
     [](Options& options, Text text) { add_numbers(options.keys, text); }},
    {"--sizes", "LIST", "The sizes to ask an allocator for (default: four, up to the most)",
     [](Options& options, Text text) { add_numbers(options.sizes, text); }},
    {"--memory", "SIZE", "The memory for states: 500M, 8G (default: 2G, or half the machine's)",
     [](Options& options, Text text) { options.memory = size_of(text); }},

    // Reports
    {"--junit", "FILE", "Also write the verdicts as JUnit XML",
     [](Options& options, Text text) { options.junit = destination_of(text); }},
    {"--html", "FILE", "Also write a page that draws each failure, and charts each pass",
     [](Options& options, Text text) { options.html = destination_of(text); }},
};

}  // namespace

std::span<const Flag> all_flags() { return kFlags; }

const Flag& find_flag(std::string_view name) {
  const Flag* found = std::find_if(std::begin(kFlags), std::end(kFlags),
                                   [&](const Flag& flag) { return flag.long_name() == name; });
  if (found == std::end(kFlags)) throw std::logic_error("no flag is named " + std::string(name));
  return *found;
}

}  // namespace listcheck::detail
