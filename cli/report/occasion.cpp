#include "cli/report/occasion.hpp"

#include <fmt/core.h>

#include "cli/selection.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string argument(const std::string& word) {
  return shell_word(word.starts_with('-') ? "./" + word : word);
}

}  // namespace

TextStyle Occasion::style_for(const Entry& entry) const {
  return {.replay_command = [this, &entry](const std::string& file) {
    const std::vector<std::string> left_out = left_out_of(entry.target.description());
    return fmt::format("{} replay {} {}{}{}", shell_word(options.program),
                       argument(entry.target.description().name), argument(file),
                       options.hang_seconds ? fmt::format(" --hang-time {:f}s", *options.hang_seconds) : "",
                       left_out.empty() ? "" : " --except " + shell_word(join(left_out, ",")));
  }};
}

}  // namespace listcheck::detail
