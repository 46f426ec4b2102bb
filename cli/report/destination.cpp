#include "cli/report/destination.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "support/errors.hpp"

namespace listcheck::detail {

void check_destinations(const Options& options) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const std::pair<std::string_view, std::string> destinations[] = {{"--junit", options.junit},
                                                                   {"--html", options.html},
                                                                   {"--lcov", options.lcov},
                                                                   {"--output", options.output}};
  std::map<fs::path, std::string_view> flag_by_file;
  for (const auto& [flag, path] : destinations) {
    if (path.empty()) continue;
    for (const std::string& argument : options.arguments) {
      if (fs::is_regular_file(path, ignored) && fs::equivalent(path, argument, ignored))
        throw InputError(path, "this command reads it, and will not write over it");
    }
    const auto [taken, is_new] = flag_by_file.emplace(fs::absolute(path, ignored).lexically_normal(), flag);
    if (!is_new) throw InputError(path, fmt::format("{} and {} need a file each", taken->second, flag));
  }
}

}  // namespace listcheck::detail
