#include "report/text/path_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kPathEnd = 12;
constexpr std::size_t kLongestWholePath = 2 * kPathEnd + 1;
constexpr std::size_t kWritesMargin = 40;
constexpr std::size_t kLongestSourceText = 200;
constexpr std::size_t kLongestLoop = 16;
constexpr std::size_t kFewestTurnsFolded = 4;
constexpr std::uint32_t kLongestCall = 3;  // in bytes

// How many times the `period` instructions at the start of `path` run, one turn after another.
std::size_t turns_of(std::span<const Executed> path, std::size_t period) {
  std::size_t end = period;
  while (end < path.size() && path[end].address == path[end - period].address &&
         path[end].bank == path[end - period].bank)
    ++end;
  return end / period;
}

// C compilers put one underscore before a function's name. Their own routines have none, or more.
bool is_in_c_function(const Executed& instruction) {
  return instruction.label.starts_with('_') && !instruction.label.starts_with("__");
}

// How many of the instructions after `caller` are those of a runtime routine that it entered.
std::size_t runtime_length(const Executed& caller, std::span<const Executed> after) {
  if (after.empty() || after.front().label.empty() || !caller.text.ends_with(" " + after.front().label))
    return 0;
  for (std::size_t length = 1; length <= after.size() && !is_in_c_function(after[length - 1]); ++length) {
    // A jump back names its target, and a return does not.
    if (after[length - 1].text.find(' ') != std::string::npos) continue;
    // cc65 ends a function with a jump to the routine that drops its arguments.
    const std::string& name = after.front().label;
    if (length == after.size()) return name.starts_with("incsp") || name == "addysp" ? length : 0;
    if (after[length].address > caller.address && after[length].address <= caller.address + kLongestCall)
      return length;
  }
  return 0;
}

std::vector<Executed> without_runtime(std::span<const Executed> path) {
  std::vector<Executed> kept;
  for (std::size_t index = 0; index < path.size(); ++index) {
    kept.push_back(path[index]);
    index += runtime_length(path[index], path.subspan(index + 1));
  }
  return kept;
}

std::string listing(std::span<const Executed> executed) {
  std::size_t address_width = 0, label_width = 0, text_width = 0;
  for (const Executed& instruction : executed) {
    address_width = std::max(address_width, address_text(instruction.address, instruction.bank).size());
    label_width = std::max(label_width, instruction.label.size());
    if (!instruction.registers.empty()) text_width = std::max(text_width, instruction.text.size());
  }
  std::string text, heading;
  for (std::size_t index = 0; index < executed.size(); ++index) {
    if (index == kPathEnd && executed.size() > kLongestWholePath) {
      text += "    ...\n";
      index = executed.size() - kPathEnd;
    }
    const Executed& instruction = executed[index];
    if (const SourceText& source = instruction.source; !source.file.empty() && !source.is_caller) {
      const std::string above = std::exchange(heading, source_line_text(source));
      if (heading != above) text += wrapped("    ", printable(heading), 8);
    }
    const std::string line = fmt::format(
        "{:>{}}  {:<{}}  {:<{}}  {}", address_text(instruction.address, instruction.bank), address_width,
        instruction.label, label_width, instruction.text, text_width, instruction.writes);
    text += wrapped(heading.empty() ? "    " : "      ",
                    printable(trim(instruction.registers.empty() ? instruction.text : line)), kWritesMargin);
  }
  return text;
}

}  // namespace

std::string address_text(std::uint32_t address, std::optional<std::uint32_t> bank) {
  return fmt::format("{}${:04X}", bank ? fmt::format("{}:", *bank) : "", address);
}

std::string source_line_text(const SourceText& source) {
  const bool is_long = source.text.size() > kLongestSourceText;
  std::string text = source.text.substr(0, kLongestSourceText) + (is_long ? "..." : "");
  std::replace(text.begin(), text.end(), '\t', ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
             text.end());
  return fmt::format("{}{}:{}{}{}", source.is_caller ? "reached from " : "", source.file, source.line,
                     source.is_stale ? " (changed since it was built)" : "", text.empty() ? "" : ": " + text);
}

std::vector<Executed> with_loops_folded(std::span<const Executed> path) {
  std::vector<Executed> kept;
  while (!path.empty()) {
    std::size_t period = 1;
    while (period <= kLongestLoop && turns_of(path, period) < kFewestTurnsFolded) ++period;
    const std::size_t turns = period <= kLongestLoop ? turns_of(path, period) : 1;
    if (turns == 1) period = 1;
    kept.insert(kept.end(), path.data(), path.data() + period);
    if (turns > 1)
      kept.push_back({.text = fmt::format("... the {} above, {} more times", period, turns - 1)});
    path = path.subspan(period * turns);
  }
  return kept;
}

std::string path_text(std::span<const Executed> path) {
  const std::vector<Executed> whole = with_loops_folded(path);
  if (whole.size() > kLongestWholePath && is_in_c_function(path.front())) {
    if (const std::vector<Executed> own = without_runtime(path); own.size() < path.size())
      return "\n  The path that the call took, stepping over runtime routines:\n" +
             listing(with_loops_folded(own));
  }
  return "\n  The path that the call took:\n" + listing(whole);
}

}  // namespace listcheck::detail
