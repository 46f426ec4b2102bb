#include "cli/fuzzer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <listcheck/detail/catalog.hpp>

#include "cli/exit_status.hpp"
#include "cli/flags.hpp"
#include "cli/output/console.hpp"
#include "cli/run.hpp"
#include "cli/target.hpp"
#include "fuzz/plain.hpp"
#include "support/errors.hpp"
#include "support/streams.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::string_view kHandOver = "--as-checker";
// libFuzzer ignores a flag with two dashes, and passes it on when it starts itself again.
constexpr std::string_view kSubjectFlag = "--subject=";

constexpr std::string_view kSuffix = "-fuzzer";

bool is_the_fuzzer = false;

// The one sound subject, not counting its variants such as NAME/small.
std::string default_subject() {
  std::vector<std::string> names;
  for (const CatalogEntry& entry : catalog()) {
    const auto is_varied = [&](const std::string& name) { return entry.name.starts_with(name + "/"); };
    if (!entry.faulty && std::none_of(names.begin(), names.end(), is_varied)) names.push_back(entry.name);
  }
  if (names.size() == 1) return names.front();
  throw InputError(fmt::format("say what to fuzz with {}NAME, which is a descriptor or a subject{}",
                               kSubjectFlag, names.empty() ? "" : " such as " + join(names, ", ")));
}

Options selection_among(const std::vector<std::string>& arguments) {
  Options options;
  for (const std::string& word : arguments) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag != "--only" && flag != "--except") continue;
    if (word == flag) throw InputError(flag, "write it as " + flag + "=NAMES here");
    find_flag(flag).take(options, word.substr(flag.size() + 1));
  }
  return options;
}

}  // namespace

int run_fuzzer_program(int argc, char** argv) {
  if (argc > 1 && argv[1] == kHandOver) {
    is_the_fuzzer = true;
    argv[1] = argv[0];
    return run_program(argc - 1, argv + 1);
  }
  reserve_closed_streams();
  std::vector<std::string> arguments(argv, argv + argc);
  std::optional<Target> target;
  try {
    const auto named = std::find_if(arguments.rbegin(), arguments.rend(),
                                    [](const std::string& word) { return word.starts_with(kSubjectFlag); });
    const std::string name =
        named != arguments.rend() ? named->substr(kSubjectFlag.size()) : default_subject();
    target.emplace(open_target(name, selection_among(arguments)));
  } catch (const InputError& error) {
    print_error(error.what());
    return static_cast<int>(Exit::bad_input);
  }
  return run_plain_fuzzer(*target->subject, std::move(arguments));
}

std::vector<std::string> checker_and_fuzzer() {
  std::error_code unknown;
  std::string checker = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (is_the_fuzzer && checker.ends_with(kSuffix)) checker.resize(checker.size() - kSuffix.size());
  return {checker, checker + std::string(kSuffix)};
}

void hand_over_to_fuzzer(const Options& options) {
  if (is_the_fuzzer) {
    throw InputError(
        "none of this program's code reports coverage. Name the sources of the adapter and its subject in "
        "listcheck_add, rather than objects or libraries that are built apart.");
  }
  const std::string path = checker_and_fuzzer().back();
  std::vector<std::string> words{options.program, std::string(kHandOver)};
  words.insert(words.end(), options.words.begin(), options.words.end());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execv(path.c_str(), pointers.data());
  if (errno != ENOENT) throw SystemError(fmt::format("cannot run {}: {}", path, std::strerror(errno)));
  throw InputError(fmt::format(
      "the coverage of a native subject comes from {}, which is missing. It is built beside this program "
      "when the compiler is clang and libFuzzer's runtime is installed. Descriptors are fuzzed without it.",
      path));
}

}  // namespace listcheck::detail
