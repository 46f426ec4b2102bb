#include "cli/flag_values.hpp"

#include <fmt/core.h>

#include <charconv>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr double kLongestSeconds = 366 * 86400.0;

double seconds_in(std::string_view unit) {
  const std::pair<std::string_view, double> units[] = {{"ms", 0.001}, {"s", 1},    {"sec", 1},  {"m", 60},
                                                       {"min", 60},   {"h", 3600}, {"d", 86400}};
  for (const auto& [name, seconds] : units) {
    if (name == unit) return seconds;
  }
  return 0;
}

}  // namespace

std::uint64_t number_between(const std::string& text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = parse_number(trim(text));
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(fmt::format("{} is not a whole number from {} to {}", in_quotes(text), with_commas(least),
                               with_commas(most)));
}

double duration_of(const std::string& text) {
  const std::string lowered = lower_case(text);
  double total = 0;
  for (std::string_view rest = trim(lowered); !rest.empty();) {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    rest.remove_prefix(static_cast<std::size_t>(end - rest.begin()));
    const std::string_view unit = rest.substr(0, rest.find_first_of("0123456789."));
    rest.remove_prefix(unit.size());
    const double scale = unit.empty() && total == 0 ? 1 : seconds_in(trim(unit));
    if (error != std::errc() || scale == 0 || !(amount >= 0))
      throw InputError(in_quotes(text) + " is not a time such as 90s, 30m or 8h");
    total += amount * scale;
  }
  if (total <= 0 || total > kLongestSeconds)
    throw InputError(in_quotes(text) + " must be above zero and at most a year");
  return total;
}

const std::string& path_of(const std::string& text) {
  if (text.empty()) throw InputError("the path is empty");
  return text;
}

}  // namespace listcheck::detail
