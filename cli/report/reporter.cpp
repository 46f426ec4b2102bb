#include "cli/report/reporter.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

#include "cli/report/console.hpp"
#include "cli/report/json.hpp"
#include "search/explain/result_text.hpp"
#include "search/hunt.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string argument(const std::string& word) {
  return shell_word(word.starts_with('-') ? "./" + word : word);
}

}  // namespace

Reporter::Reporter(const Options& options) : options_(options) { catch_interrupts(); }

std::uint64_t Reporter::seed() {
  if (!seed_) seed_ = options_.seed ? *options_.seed : fresh_seed();
  return *seed_;
}

unsigned Reporter::jobs() const {
  cpu_set_t cores;
  const bool knows_cores = ::sched_getaffinity(0, sizeof cores, &cores) == 0;
  return options_.jobs.value_or(knows_cores ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1);
}

void Reporter::add(Entry entry) {
  if (!options_.json) {
    const TextStyle style{output_takes_colour(),
                          [&](const std::string& file) { return replay_command(entry, file); }};
    const bool stands_apart = !entries_.empty() && (entry.result.status() == Status::fail ||
                                                    entries_.back().result.status() == Status::fail);
    print((stands_apart ? "\n" : "") + result_text(entry.result, entry.target.description(), style) +
          entry.text);
  }
  for (const std::string& error : entry.result.errors) print_error(error);
  has_broken_down_ |= !entry.result.errors.empty();
  entries_.push_back(std::move(entry));
}

Exit Reporter::finish() {
  print(options_.json ? json_report(entries_, seed_) : summary());
  if (has_broken_down_) return Exit::broke_down;
  if (count(Status::fail) != 0) return Exit::failed;
  return count(Status::incomplete) != 0 ? Exit::incomplete : Exit::held;
}

std::string Reporter::replay_command(const Entry& entry, const std::string& file) const {
  return fmt::format("{} replay {} {}{}", shell_word(options_.program),
                     argument(entry.target.description().name), argument(file),
                     options_.hang_seconds ? fmt::format(" --hang-time {:f}s", *options_.hang_seconds) : "");
}

std::string Reporter::summary() const {
  if (entries_.size() == 1 && !seed_) return {};
  std::string text = fmt::format("\n{} passed, {} failed", count(Status::pass), count(Status::fail));
  if (count(Status::incomplete) != 0) text += fmt::format(", {} incomplete", count(Status::incomplete));
  return text + (seed_ ? fmt::format(" (--seed {})\n", *seed_) : "\n");
}

std::size_t Reporter::count(Status status) const {
  return static_cast<std::size_t>(std::count_if(
      entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.result.status() == status; }));
}

}  // namespace listcheck::detail
