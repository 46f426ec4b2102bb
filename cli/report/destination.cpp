#include "cli/report/destination.hpp"

#include <filesystem>

#include "support/errors.hpp"

namespace listcheck::detail {

void check_destinations(const Options& options) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  for (const std::string& path : {options.junit, options.html, options.output}) {
    for (const std::string& argument : options.arguments) {
      if (fs::is_regular_file(path, ignored) && fs::equivalent(path, argument, ignored))
        throw InputError(path, "this command reads it, and will not write over it");
    }
  }
  const auto in_full = [&](const std::string& path) {
    return fs::absolute(path, ignored).lexically_normal();
  };
  if (!options.html.empty() && in_full(options.html) == in_full(options.junit))
    throw InputError(options.html, "--junit and --html need a file each");
}

}  // namespace listcheck::detail
