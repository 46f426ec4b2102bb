#include "search/mutate/mutate.hpp"

#include <algorithm>

#include "search/contain/wire.hpp"
#include "search/random_case.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// Without --cases, as many as make this many operations. A count, unlike a time, gives the same verdicts on
// any machine.
constexpr std::uint64_t kDefaultOperations = 2 * kLeastOperations;
constexpr std::uint64_t kMostDefaultCases = 5'000;

const Mutable& mutable_of(const Subject& subject) {
  if (const auto* found = dynamic_cast<const Mutable*>(&subject)) return *found;
  throw InputError(subject.spec().name,
                   "it is native code, and 'mutate' alters the instructions of an emulated program; name a "
                   "descriptor, or a bundled assembly subject");
}

// What the subject and each mutant are put through.
struct TestSuite {
  std::vector<Steps> traces;
  std::uint64_t seed = 0;

  // Until something breaks, or `wants` no more cases. Gives the number that it began.
  std::uint64_t run(Subject& subject, RunLog& log, const std::function<bool(std::uint64_t)>& wants) const {
    Runner runner(subject, Reading::bulk, log);
    if (!runner.start()) return 0;
    for (const Steps& steps : traces) {
      if (!runner.replay(steps)) return 0;
    }
    Generator generator(runner.checker());
    std::uint64_t begun = 0;
    while (wants(begun) && run_case(runner, generator, draw_plan(seed, begun++))) continue;
    return begun;
  }
};

class MutationTester {
 public:
  MutationTester(Sandbox& sandbox, const MutateOptions& options)
      : sandbox_(sandbox),
        subject_(mutable_of(sandbox.subject)),
        options_(options),
        hunt_(options.check.hunt) {}

  Mutation run() {
    read_corpus();
    list_mutants();
    CheckOptions unaltered = options_.check;
    unaltered.hunt.cases = mutation_.cases;
    unaltered.hunt.seconds.reset();
    Result& result = mutation_.result = check(sandbox_, unaltered);
    if (!result.failures.empty()) mutation_.list = {};
    mutation_.statuses.resize(mutation_.list.mutants.size());
    try_mutants();

    if (const std::size_t left = mutation_.statuses.size() - mutation_.tried(); left != 0) {
      result.why_incomplete = std::string(is_interrupted() ? "the run was interrupted" : "the time ran out") +
                              " with " + counted(left, "mutant") + " untried";
    }
    result.seconds = now() - started_;
    return std::move(mutation_);
  }

 private:
  struct Worker {
    SharedRunLog log = make_run_log();
    std::optional<Child> child;
    std::size_t mutant = 0;  // that it is trying
  };

  bool must_stop() const { return is_interrupted() || (hunt_.seconds && now() - started_ >= *hunt_.seconds); }

  // `check` says what is wrong with a damaged file.
  void read_corpus() {
    suite_.seed = hunt_.seed;
    if (options_.check.corpus == nullptr) return;
    const auto keep = [this](const std::string&, const Steps& steps) {
      suite_.traces.push_back(steps);
      return true;
    };
    options_.check.corpus->for_each(keep, [](const std::string&) {});
  }

  void list_mutants() {
    const SharedRunLog log = make_run_log();
    std::uint64_t of_corpus = 0;
    const auto wants = [&](std::uint64_t begun) {
      if (begun == 0) of_corpus = log->tally.operations();
      const bool is_due =
          hunt_.cases ? begun < *hunt_.cases
                      : begun < kMostDefaultCases && log->tally.operations() - of_corpus < kDefaultOperations;
      return is_due && (begun == 0 || !must_stop());
    };
    mutation_.list =
        subject_.list_mutants([&](Subject& copy) { mutation_.cases = suite_.run(copy, *log, wants); });
  }

  // In a child. Gives the property that it broke, or else kPropertyCount.
  std::size_t try_mutant(const Mutant& mutant, RunLog& log) const {
    std::unique_ptr<Subject> subject;
    try {
      subject = subject_.make_mutant(mutant);
    } catch (const InputError&) {
      return static_cast<std::size_t>(Property::crash);
    }
    suite_.run(*subject, log, [this](std::uint64_t begun) { return begun < mutation_.cases; });
    return log.state == RunLog::State::failed ? static_cast<std::size_t>(log.broken.first()) : kPropertyCount;
  }

  void serve(Channel& parent, RunLog& log) const {
    while (const std::optional<std::string> request = parent.receive()) {
      Packer reply;
      reply.number(try_mutant(mutation_.list.mutants[Unpacker(*request).number()], log));
      parent.send(reply.bytes());
    }
  }

  void give_work(Worker& worker) {
    if (next_ == mutation_.statuses.size()) return worker.child.reset();
    Packer request;
    request.number(worker.mutant = next_++);
    worker.child->send(request.bytes());
  }

  void collect(Worker& worker) {
    if (worker.child->ending()) throw SystemError("the process that emulates a mutant ended unexpectedly");
    const std::optional<std::string> reply = worker.child->take_message();
    if (!reply) return;
    MutantStatus& status = mutation_.statuses[worker.mutant];
    status.was_tried = true;
    if (const std::uint64_t broken = Unpacker(*reply).number(); broken < kPropertyCount)
      status.killed_by = static_cast<Property>(broken);
    give_work(worker);
  }

  void try_mutants() {
    std::vector<Worker> workers(std::min<std::size_t>(hunt_.jobs, mutation_.statuses.size()));
    for (Worker& worker : workers) {
      worker.child.emplace(*worker.log, sandbox_.hang_seconds, Child::Output::discarded,
                           [&](Channel& parent) { serve(parent, *worker.log); });
      give_work(worker);
    }
    while (!must_stop()) {
      std::vector<Child*> busy;
      for (Worker& worker : workers) {
        if (worker.child) busy.push_back(&*worker.child);
      }
      if (busy.empty()) break;
      Child::wait_for_any(busy);
      for (Worker& worker : workers) {
        if (worker.child) collect(worker);
      }
      if (options_.on_progress) options_.on_progress(mutation_);
    }
    for (const Worker& worker : workers) mutation_.result.tally.add(worker.log->tally);
  }

  Sandbox& sandbox_;
  const Mutable& subject_;
  const MutateOptions& options_;
  const HuntOptions& hunt_;
  double started_ = now();
  TestSuite suite_;
  Mutation mutation_;
  std::size_t next_ = 0;
};

}  // namespace

std::size_t Mutation::tried() const {
  return static_cast<std::size_t>(
      std::count_if(statuses.begin(), statuses.end(), [](MutantStatus status) { return status.was_tried; }));
}

std::size_t Mutation::killed() const {
  return static_cast<std::size_t>(std::count_if(
      statuses.begin(), statuses.end(), [](MutantStatus status) { return status.killed_by.has_value(); }));
}

Mutation mutate(Sandbox& sandbox, const MutateOptions& options) {
  return MutationTester(sandbox, options).run();
}

}  // namespace listcheck::detail
