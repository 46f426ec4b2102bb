#include "cli/output/reporter.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

#include "cli/output/console.hpp"
#include "cli/output/shrink_status.hpp"
#include "report/explain.hpp"
#include "report/html/html.hpp"
#include "report/html/profile.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "search/hunt.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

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

void Reporter::sample(Entry& entry) const {
  ShrinkStatus status;
  const auto begin = [&](const Catch& caught) {
    status.begin(entry.target.spec(), caught.broken.first(), caught.steps.size());
  };
  add_profile(entry, {seed_.value_or(options_.seed.value_or(0)), options_.seconds.has_value(), begin,
                      std::ref(status)});
}

void Reporter::add(Entry entry) {
  if (!options_.html.empty()) sample(entry);
  for (Failure& failure : entry.result.failures) explain(failure, entry.target.sandbox);
  if (!options_.json) {
    const RunContext run = context();
    TextStyle style = run.style_for(entry);
    style.colour = output_takes_colour();
    const bool stands_apart = !entries_.empty() && (entry.result.status() == Status::fail ||
                                                    entries_.back().result.status() == Status::fail);
    print((stands_apart ? "\n" : "") + result_text(entry.result, entry.target.spec(), style) + entry.text);
  }
  for (const std::string& error : entry.result.errors) print_error(error);
  has_broken_down_ |= !entry.result.errors.empty();
  entries_.push_back(std::move(entry));
}

Exit Reporter::finish() {
  print(options_.json ? json_report(entries_, seed_) : summary());
  save(options_.junit, junit_report);
  save(options_.html, html_report);
  if (has_broken_down_) return Exit::broke_down;
  if (count(Status::fail) != 0) return Exit::failed;
  return count(Status::incomplete) != 0 ? Exit::incomplete : Exit::held;
}

void Reporter::save(const std::string& path,
                    std::string (*report)(std::span<const Entry>, const RunContext&)) {
  if (path.empty()) return;
  try {
    save_atomically(path, report(entries_, context()));
  } catch (const SystemError& error) {
    print_error(error.what());
    has_broken_down_ = true;
  }
}

RunContext Reporter::context() const {
  return {options_.program, options_.command, options_.hang_seconds, seed_};
}

std::string Reporter::summary() const {
  if (entries_.size() == 1 && !seed_) return {};
  std::string text = fmt::format("\n{} passed, {} failed", count(Status::pass), count(Status::fail));
  if (count(Status::incomplete) != 0) text += fmt::format(", {} incomplete", count(Status::incomplete));
  if (!seed_) return text + "\n";
  text += fmt::format(" (--seed {}", *seed_);
  if (!options_.only.empty()) text += " --only " + printable(shell_word(join(options_.only, ",")));
  if (!options_.except.empty()) text += " --except " + printable(shell_word(join(options_.except, ",")));
  return text + ")\n";
}

std::size_t Reporter::count(Status status) const {
  return static_cast<std::size_t>(std::count_if(
      entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.result.status() == status; }));
}

}  // namespace listcheck::detail
