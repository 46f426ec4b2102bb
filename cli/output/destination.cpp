#include "cli/output/destination.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "cli/fuzzer.hpp"
#include "machine/load.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

struct Destination {
  std::string_view flag;
  std::string path;
  fs::path file = final_path(path);

  bool exists() const {
    std::error_code absent;
    return fs::is_regular_file(file, absent);
  }
  // A device, a pipe or a link such as /dev/stdout is written to, and not replaced.
  bool is_stream() const {
    std::error_code absent;
    return fs::is_other(path, absent) || own_stream_behind(path);
  }
};

bool are_one_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::is_regular_file(one, absent) && fs::equivalent(one, other, absent);
}

// Those that was_read does not know yet.
std::vector<std::string> files_to_read(const Options& options, std::span<const Target> targets) {
  std::vector<std::string> files = checker_and_fuzzer();
  files.insert(files.end(), options.arguments.begin(), options.arguments.end());
  for (const Target& target : targets) {
    std::vector<Corpus> corpora = sources_of(target, options);
    corpora.push_back(target.corpus);
    for (const Corpus& corpus : corpora) {
      try {
        for (std::string& file : corpus.files()) files.push_back(std::move(file));
      } catch (const InputError&) {
        // The command that needs it says so.
      }
    }
  }
  return files;
}

void check_against_corpus(const Destination& destination, const Options& options, const Corpus& corpus) {
  const fs::path folder = final_path(corpus.folder());
  const bool is_trace = destination.file.parent_path() == folder &&
                        lower_case(destination.file.extension().string()) == ".trace";
  if (options.command != "export" && (is_trace || lies_within(folder, destination.file)))
    throw InputError(destination.path, fmt::format("{} and the corpus need a place each", destination.flag));
}

void check_against_streams(const Destination& destination, const Options& options) {
  const bool is_stream = destination.is_stream();
  if (options.json && own_stream_behind(destination.path) == STDOUT_FILENO)
    throw InputError(destination.path, fmt::format("--json and {} need a file each", destination.flag));
  // `export -o` prints nothing.
  if (is_stream || options.command == "export") return;
  for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"}) {
    if (are_one_file(destination.file, stream))
      throw InputError(destination.path, "the command's own output goes there, and would be lost");
  }
}

bool collide(const Destination& one, const Destination& other) {
  if (one.is_stream() && other.is_stream()) return one.path == other.path && one.file != "/dev/null";
  return lies_within(one.file, other.file) || lies_within(other.file, one.file) ||
         are_one_file(one.file, other.file);
}

}  // namespace

void check_destinations(const Options& options, std::span<const Target> targets) {
  const std::pair<std::string_view, std::string> flags[] = {{"--junit", options.junit},
                                                            {"--html", options.html},
                                                            {"--lcov", options.lcov},
                                                            {"--output", options.output}};
  std::vector<Destination> destinations;
  for (const auto& [flag, path] : flags) {
    if (!path.empty()) destinations.push_back({flag, path});
  }
  std::vector<std::string> inputs;
  if (std::any_of(destinations.begin(), destinations.end(), std::mem_fn(&Destination::exists))) {
    for (const Target& target : targets) read_sources(*target.subject);
    inputs = files_to_read(options, targets);
  }
  for (auto each = destinations.begin(); each != destinations.end(); ++each) {
    const auto is_it = [&](const std::string& input) { return are_one_file(each->file, input); };
    if (was_read(each->file) || std::any_of(inputs.begin(), inputs.end(), is_it))
      throw InputError(each->path, "this command reads it, and will not write over it");
    for (const Target& target : targets) check_against_corpus(*each, options, target.corpus);
    check_against_streams(*each, options);
    for (auto earlier = destinations.begin(); earlier != each; ++earlier) {
      if (collide(*earlier, *each))
        throw InputError(each->path, fmt::format("{} and {} need a file each", earlier->flag, each->flag));
    }
  }
}

}  // namespace listcheck::detail
