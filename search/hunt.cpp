#include "search/hunt.hpp"

#include <random>

#include "search/random_case.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

constexpr double kDefaultSeconds = 1;
// A default search of a small pool ends early, once it has run this many operations for each node.
constexpr std::uint64_t kAmplePerNode = 400'000;
// A default search gives up on kLeastOperations here, as when `requires` admits next to nothing.
constexpr double kLongestDefaultSeconds = 60;
// These each get a new process, in case the subject has state that only a new process resets.
constexpr std::uint64_t kPristineCases = 8;

// Runs every `jobs`th case, from the log's.
void work(const Sandbox& sandbox, const HuntOptions& options, RunLog& log) {
  Runner runner(sandbox.subject, sandbox.reading, log);
  Generator generator(runner.checker());
  std::uint64_t steps_run = 0;
  for (std::uint64_t index = log.case_index; index < log.case_limit && !log.must_stop;) {
    if (!run_case(runner, generator, draw_plan(sandbox.spec(), options.seed, index))) return;
    runner.finish();
    steps_run += runner.length() + sandbox.spec().capacity;
    const bool is_tired = sandbox.forks_per_trace || index < kPristineCases || steps_run > kStepsPerChild ||
                          runner.has_outgrown_process();
    log.case_index = index += options.jobs;
    if (is_tired && sandbox.spec().native) {
      log.state = RunLog::State::tired;
      return;
    }
  }
  log.state = RunLog::State::finished;
}

class Hunt {
 public:
  Hunt(Sandbox& sandbox, const HuntOptions& options)
      : sandbox_(sandbox),
        options_(options),
        workers_(options.jobs),
        case_limit_(options.cases.value_or(~std::uint64_t{0})) {}

  Hunted run() {
    for (unsigned job = 0; job < workers_.size(); ++job) start(workers_[job], job);
    for (std::vector<Child*> busy; !(busy = busy_children()).empty();) {
      Child::wait_for_any(busy);
      for (Worker& worker : workers_) {
        if (worker.child && worker.child->ending()) collect(worker);
      }
      const std::uint64_t before = result_.tally.operations();
      result_.tally = tally();
      if (is_drilling()) drilled_ += result_.tally.operations() - before;
      if (options_.on_progress) options_.on_progress(result_.tally);
      steer();
    }
    return std::move(result_);
  }

 private:
  struct Worker {
    SharedRunLog log = make_run_log();
    std::optional<Child> child;
    std::uint64_t first_case = 0;
  };

  void start(Worker& worker, std::uint64_t first_case) {
    worker.child.reset();
    if (first_case >= case_limit_ || is_stopping_) return;
    RunLog& log = *worker.log;
    log.state = RunLog::State::running;
    log.length = 0;
    log.is_reading = false;
    log.case_index = worker.first_case = first_case;
    log.case_limit = case_limit_;
    const double limit = options_.is_hasty ? 2 * sandbox_.short_hang_seconds() : sandbox_.hang_seconds;
    worker.child.emplace(log, limit, Child::Output::discarded,
                         [&](Channel&) { work(sandbox_, options_, log); });
  }

  std::vector<Child*> busy_children() {
    std::vector<Child*> busy;
    for (Worker& worker : workers_) {
      if (worker.child) busy.push_back(&*worker.child);
    }
    return busy;
  }

  void collect(Worker& worker) {
    const RunLog& log = *worker.log;
    const PropertySet broken = sandbox_.verdict(log, *worker.child->ending());
    const std::uint64_t index = log.case_index;
    result_.has_cut_a_case |= log.has_cut_a_trace != 0;
    const bool goes_on =
        broken.empty() ? log.state == RunLog::State::tired : sandbox_.learns_to_read_carefully(log);
    if (goes_on) return start(worker, index);
    worker.child.reset();
    if (broken.empty() || (result_.caught && index >= result_.case_index)) return;
    result_.caught = Catch{log.trace(sandbox_.spec()), broken};
    result_.case_index = case_limit_ = index;
    result_.was_first_in_child = index == worker.first_case;
  }

  Tally tally() const {
    Tally sum;
    for (const Worker& worker : workers_) sum.add(worker.log->tally);
    sum.peak_live = std::min(sum.peak_live, sandbox_.spec().capacity);
    return sum;
  }

  // The lowest case that is not over.
  std::uint64_t frontier() const {
    std::uint64_t lowest = ~std::uint64_t{0};
    for (const Worker& worker : workers_) lowest = std::min<std::uint64_t>(lowest, worker.log->case_index);
    return lowest;
  }

  bool is_drilling() const { return frontier() >= first_drill_ && frontier() < after_drills_; }

  bool has_had_enough() const {
    const double elapsed = now() - started_;
    if (options_.seconds) return elapsed >= *options_.seconds;
    if (options_.cases || result_.caught) return false;
    // The drills are on top of the random cases, and do not take their place.
    const std::uint64_t operations = result_.tally.operations() - drilled_;
    const bool has_toured = workers_[0].log->case_index != 0;
    if (has_toured && elapsed >= kLongestDefaultSeconds) return true;
    return frontier() >= after_drills_ && (operations >= kAmplePerNode * sandbox_.spec().capacity ||
                                           (operations >= kLeastOperations && elapsed >= kDefaultSeconds));
  }

  void steer() {
    is_stopping_ = is_stopping_ || has_had_enough() || is_interrupted();
    for (Worker& worker : workers_) {
      worker.log->case_limit = case_limit_;
      // It stops by itself, so that a call that is hanging just now is still caught.
      worker.log->must_stop = is_stopping_;
      const bool is_moot = result_.caught && worker.log->case_index > result_.case_index;
      if (is_moot || is_interrupted()) worker.child.reset();
    }
  }

  Sandbox& sandbox_;
  const HuntOptions& options_;
  std::vector<Worker> workers_;
  std::uint64_t case_limit_;
  std::uint64_t first_drill_ = first_drill_case(sandbox_.spec());
  std::uint64_t after_drills_ = first_drill_ + Drill::count_for(sandbox_.spec());
  std::uint64_t drilled_ = 0;  // operations, roughly
  double started_ = now();
  bool is_stopping_ = false;
  Hunted result_;
};

}  // namespace

std::uint64_t fresh_seed() { return std::random_device()() % 1'000'000'000; }

Hunted hunt(Sandbox& sandbox, const HuntOptions& options) { return Hunt(sandbox, options).run(); }

}  // namespace listcheck::detail
