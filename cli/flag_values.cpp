#include "cli/flag_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr double kLongestSeconds = 366 * 86400.0;
constexpr std::size_t kMostNumbers = 4096;

double seconds_in(std::string_view unit) {
  const std::pair<std::string_view, double> units[] = {{"ms", 0.001}, {"s", 1},    {"sec", 1},  {"m", 60},
                                                       {"min", 60},   {"h", 3600}, {"d", 86400}};
  for (const auto& [name, seconds] : units) {
    if (name == unit) return seconds;
  }
  return 0;
}

std::vector<std::string> listed_items(std::string_view text) {
  std::vector<std::string> items = words_in(text, ", \t");
  if (items.empty()) throw InputError("the list is empty");
  return items;
}

}  // namespace

std::uint64_t number_between(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = parse_number(trim(text));
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(fmt::format("{} is not a whole number from {} to {}", in_quotes(text), with_commas(least),
                               with_commas(most)));
}

std::uint32_t shard_of(const std::string& text) {
  constexpr std::uint64_t kMostShards = 1'000'000;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw InputError(in_quotes(text) + " is not I/N, such as 3/16");
  const std::uint64_t count = number_between(text.substr(slash + 1), 1, kMostShards);
  return static_cast<std::uint32_t>(number_between(text.substr(0, slash), 0, count) % count);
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

std::uint64_t size_of(const std::string& text) {
  const std::string lowered = lower_case(trim(text));
  double amount = 0;
  const char* const end = lowered.data() + lowered.size();
  const char* const number_end = std::from_chars(lowered.data(), end, amount, std::chars_format::fixed).ptr;
  const std::string_view unit = trim({number_end, end});
  const std::size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmg").find(unit[0]);
  if (power == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
    throw InputError(in_quotes(text) + " is not a size such as 500M or 8G");
  const double bytes = std::ldexp(amount, 10 * static_cast<int>(power + 1));
  if (!(bytes >= 0x1p16 && bytes <= 0x1p39)) throw InputError(in_quotes(text) + " must be from 64K to 512G");
  return static_cast<std::uint64_t>(bytes);
}

void add_numbers(std::vector<std::uint64_t>& numbers, const std::string& text) {
  constexpr std::uint64_t kAny = ~std::uint64_t{0};
  for (const std::string& item : listed_items(text)) {
    const RangeText range = split_range(item);
    const std::uint64_t first = number_between(range.first, 0, kAny);
    const std::uint64_t last = range.last ? number_between(*range.last, first, kAny) : first;
    for (std::uint64_t offset = 0; offset <= last - first; ++offset) {
      if (std::count(numbers.begin(), numbers.end(), first + offset) == 0) numbers.push_back(first + offset);
      if (numbers.size() > kMostNumbers)
        throw InputError("more numbers than the limit of " + with_commas(kMostNumbers));
    }
  }
}

void add_names(std::vector<std::string>& names, const std::string& text) {
  for (std::string& name : listed_items(text)) names.push_back(std::move(name));
}

std::pair<std::string, std::string> assignment_of(const std::string& text) {
  const std::size_t sign = std::min(text.find('='), text.size());
  const std::string_view name = trim(std::string_view(text).substr(0, sign));
  const std::string_view value = trim(std::string_view(text).substr(std::min(sign + 1, text.size())));
  if (name.empty() || value.empty())
    throw InputError(in_quotes(text) + " is not NAME=LABEL, such as remove=kill");
  return {std::string(name), std::string(value)};
}

const std::string& path_of(const std::string& text) {
  if (text.empty()) throw InputError("the path is empty");
  if (text == "-") throw InputError("'-' is not taken for a stream; name a file, or /dev/stdout");
  return text;
}

const std::string& destination_of(const std::string& text) {
  const std::string lowered = lower_case(path_of(text));
  std::error_code absent;
  if ((lowered.ends_with(".toml") || lowered.ends_with(".trace")) &&
      std::filesystem::is_regular_file(text, absent))
    throw InputError(in_quotes(text) + " is a descriptor or a trace; is this flag's own value missing?");
  return text;
}

}  // namespace listcheck::detail
