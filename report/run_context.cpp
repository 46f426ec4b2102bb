#include "report/run_context.hpp"

#include <fmt/core.h>

#include "models/operations.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string argument(const std::string& word) {
  return shell_word(word.starts_with('-') ? "./" + word : word);
}

}  // namespace

TextStyle RunContext::style_for(const Entry& entry) const {
  return {.replay_command = [this, &entry](const std::string& file) {
    const std::vector<std::string> left_out = left_out_of(entry.target.spec());
    return fmt::format("{} replay {} {}{}{}", shell_word(program), argument(entry.target.spec().name),
                       argument(file), hang_seconds ? fmt::format(" --hang-time {:f}s", *hang_seconds) : "",
                       left_out.empty() ? "" : " --except " + shell_word(join(left_out, ",")));
  }};
}

}  // namespace listcheck::detail
