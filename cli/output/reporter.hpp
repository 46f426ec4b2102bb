#pragma once

#include "cli/exit_status.hpp"
#include "cli/target.hpp"
#include "report/run_context.hpp"

namespace listcheck::detail {

// Takes a command's results as they come, and writes the reports that the options ask for.
// Make it once the input is known to be good: from then on, SIGINT and SIGTERM end the run with its report.
class Reporter {
 public:
  explicit Reporter(const Options& options);

  // --seed, or else a new one. Once asked for, it is in the report.
  std::uint64_t seed();
  // --jobs, or else the cores that this process may use.
  unsigned jobs() const;

  // For the page; see add_profile. `add` does it for an entry that has no charts yet.
  void sample(Entry& entry) const;
  // Prints it at once, unless the output is JSON. The entry's target must outlive this.
  void add(Entry entry);
  Exit finish();

 private:
  // One that cannot be saved does not stop the others.
  void save(const std::string& path, std::string (*report)(std::span<const Entry>, const RunContext&));
  RunContext context() const;
  std::string summary() const;
  std::size_t count(Status status) const;

  const Options& options_;
  std::optional<std::uint64_t> seed_;
  std::vector<Entry> entries_;
  bool has_broken_down_ = false;
};

}  // namespace listcheck::detail
