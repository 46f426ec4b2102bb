#include "search/prove/explore.hpp"

#include <deque>

#include "search/contain/wire.hpp"
#include "search/prove/expander.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

using End = Explored::End;

constexpr std::uint64_t kNoLimit = ~std::uint64_t{0};
// A level is cut into about this many runs, of no fewer states than the least and no more nodes than the
// most.
constexpr std::uint64_t kRunsPerLevel = 32, kLeastStatesInRun = 16, kMostNodesInRun = 4096;
// What waits for an earlier run to finish is kept within these.
constexpr std::size_t kRunsAheadPerJob = 4, kMostBytesWaiting = 1 << 20;

std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

class Exploration {
 public:
  Exploration(const Sandbox& sandbox, const ExploreOptions& options)
      : sandbox_(sandbox),
        subject_(sandbox.spec()),
        options_(options),
        known_(options.states.value_or(kNoLimit), options.memory),
        workers_(options.jobs) {
    result_.cycles.resize(subject_.operations.size());
  }

  Explored run() {
    hand_over(workers_.front(), {.states = {kNoState}, .end = kNoState});
    finish_level();
    for (std::uint64_t expanded = 0; !end_ && next_ != known_.end();) {
      if (result_.depth == options_.depth) end_ = End::depth;
      if (end_) break;
      const std::uint64_t count = known_.records() - std::exchange(expanded, known_.records());
      run_length_ = std::min(std::max(count / kRunsPerLevel, kLeastStatesInRun),
                             1 + kMostNodesInRun / subject_.capacity);
      level_end_ = known_.end();
      finish_level();
      if (!end_) ++result_.depth;
    }
    result_.end = end_.value_or(End::exhausted);
    update_totals();
    return std::move(result_);
  }

 private:
  // Consecutive states, which one child expands.
  struct Run {
    std::vector<StateId> states;
    StateId end = 0;
    std::deque<std::string> messages;
    std::size_t bytes_waiting = 0;
    std::optional<Catch> caught;
  };
  struct Worker {
    SharedRunLog log;
    std::optional<Child> child;
    Run* run = nullptr;
  };

  void finish_level() {
    for (hand_out(); !end_ && !runs_.empty(); hand_out()) {
      listen();
      hand_out();
      merge();
      if (is_interrupted()) end_ = end_.value_or(End::interrupted);
      if (options_.seconds && now() - started_ >= *options_.seconds &&
          (!runs_.empty() || next_ != known_.end()))
        end_ = end_.value_or(End::time);
      if (!options_.on_progress) continue;
      update_totals();
      options_.on_progress(result_);
    }
  }

  void hand_out() {
    for (Worker& worker : workers_) {
      if (has_failure_ || limit_met_ || next_ == level_end_) return;
      if (worker.run != nullptr || runs_.size() >= kRunsAheadPerJob * workers_.size()) continue;
      Run run;
      for (; next_ != level_end_ && run.states.size() < run_length_; next_ = known_.after(next_))
        run.states.push_back(next_);
      run.end = next_;
      hand_over(worker, std::move(run));
    }
  }

  void hand_over(Worker& worker, Run run) {
    runs_.push_back(std::move(run));
    worker.run = &runs_.back();
    ask(worker, worker.run->states.front());
  }

  // For its run, from `first` on.
  void ask(Worker& worker, StateId first) {
    if (!worker.log) worker.log = make_run_log();
    if (!worker.child) {
      RunLog& log = *worker.log;
      log.case_index = kNoState;
      worker.child.emplace(log, sandbox_.hang_seconds, Child::Output::discarded, [&](Channel& parent) {
        serve_expansions(sandbox_.subject, known_, options_, log, parent);
      });
    }
    Packer request;
    request.number(first);
    request.number(worker.run->end);
    worker.child->send(request.bytes());
  }

  void listen() {
    std::vector<Child*> busy;
    for (Worker& worker : workers_) {
      const Run* run = worker.run;
      if (run != nullptr && run->bytes_waiting < kMostBytesWaiting) busy.push_back(&*worker.child);
    }
    Child::wait_for_any(busy);
    for (Worker& worker : workers_) {
      while (worker.run != nullptr && receive(worker)) continue;
    }
  }

  // Says whether there may be more.
  bool receive(Worker& worker) {
    Run& run = *worker.run;
    std::optional<std::string> message = worker.child->take_message();
    if (!message && worker.child->ending()) {
      run.caught = failure_of(worker);
      has_failure_ = true;
      worker.run = nullptr;
    }
    if (!message || message->empty()) return false;
    const auto kind = static_cast<ExpanderMessage>(message->front());
    if (kind == ExpanderMessage::refusal) throw InputError(message->substr(1));
    if (kind == ExpanderMessage::outgrown) {
      const StateId rest = Unpacker(std::string_view(*message).substr(1)).number();
      worker.child.reset();
      ask(worker, std::binary_search(run.states.begin(), run.states.end(), rest) ? rest : run.states.front());
      return false;
    }
    if (kind == ExpanderMessage::done) worker.run = nullptr;
    run.bytes_waiting += message->size();
    run.messages.push_back(std::move(*message));
    return true;
  }

  Catch failure_of(const Worker& worker) const {
    const RunLog& log = *worker.log;
    const PropertySet broken = sandbox_.verdict(log, *worker.child->ending());
    return {
        log.probe.is_running ? log.trace(subject_) : path_through(*worker.run, log.case_index, log.steps[0]),
        broken.empty() ? PropertySet{Property::crash} : broken};
  }

  // A child's word is only taken as far as it makes sense.
  Steps path_through(const Run& run, StateId origin, const Step& last) const {
    if (origin == kNoState || !std::binary_search(run.states.begin(), run.states.end(), origin)) return {};
    Steps steps = known_.path_to(origin);
    steps.push_back(last);
    const auto is_damaged = [this](Step step) {
      if (step.operation >= subject_.operations.size()) return true;
      for (const Parameter& parameter : subject_.operations[step.operation].live_nodes()) {
        const Word node = std::exchange(step[parameter], kNullNode);
        if (node != kNullNode && node - kLooseName >= subject_.capacity) return true;
      }
      return !is_well_formed(step, 0, subject_);
    };
    steps.erase(std::find_if(steps.begin(), steps.end(), is_damaged), steps.end());
    return steps;
  }

  // A run that meets a limit is still read to its end, so that a failure in it counts however its messages
  // were cut.
  void merge() {
    while (!end_ && !runs_.empty()) {
      Run& run = runs_.front();
      bool is_done = false;
      for (; !run.messages.empty(); run.messages.pop_front()) {
        const std::string_view body = std::string_view(run.messages.front()).substr(1);
        const auto kind = static_cast<ExpanderMessage>(run.messages.front().front());
        if (kind == ExpanderMessage::states) take_states(run, bytes_of(body));
        if (kind == ExpanderMessage::alphabet) take_alphabet(Unpacker(body));
        if (kind == ExpanderMessage::noise) take_noise(Unpacker(body));
        if (kind == ExpanderMessage::done) take_cycles(run, Unpacker(body));
        is_done = kind == ExpanderMessage::done;
      }
      run.bytes_waiting = 0;
      if (run.caught) {
        result_.caught = run.caught;
        end_ = End::failed;
      }
      if (!is_done) return;
      end_ = limit_met_;
      runs_.pop_front();
    }
  }

  void take_states(const Run& run, std::span<const std::uint8_t> bytes) {
    arrivals_.clear();
    while (!bytes.empty() && !limit_met_) {
      const std::optional<StateRecord> record = StateRecord::first_of(bytes);
      if (!record || !std::binary_search(run.states.begin(), run.states.end(), record->parent()))
        throw SystemError(subject_.name + " overwrote listcheck's own memory; try 'check', under sanitizers");
      arrivals_.emplace_back(*record, known_.hash_of(record->state()));
      known_.prefetch(arrivals_.back().second);
      bytes = bytes.subspan(record->bytes().size());
    }
    for (const auto& [record, hash] : arrivals_) {
      const StateSet::Added added = known_.add(record, hash);
      if (added == StateSet::Added::too_many) limit_met_ = End::states;
      if (added == StateSet::Added::too_large) limit_met_ = End::memory;
      if (limit_met_) return;
    }
  }

  void take_alphabet(Unpacker message) {
    for (std::vector<Word>* numbers :
         {&result_.alphabet.values, &result_.alphabet.keys, &result_.alphabet.sizes}) {
      numbers->resize(message.count());
      for (Word& number : *numbers) number = message.number();
    }
  }

  void take_noise(Unpacker message) {
    for (Places* places : {&result_.noise.stored, &result_.noise.read}) {
      for (std::size_t left = message.count(); left > 0; --left)
        places->insert(static_cast<std::uint32_t>(message.number()));
    }
    for (std::size_t left = message.count(); left > 0; --left)
      result_.noise.assumptions.insert(message.text());
  }

  void take_cycles(const Run& run, Unpacker message) {
    for (CycleRange& range : result_.cycles) {
      range.least = std::min(range.least, static_cast<std::uint32_t>(message.number()));
      const auto most = static_cast<std::uint32_t>(message.number());
      const std::string text = message.text();
      const std::optional<StateRecord> record = StateRecord::first_of(bytes_of(text));
      if (most > range.most && record)
        range = {range.least, most, path_through(run, record->parent(), record->step())};
    }
  }

  void update_totals() {
    result_.tally = {};
    for (const Worker& worker : workers_) {
      if (worker.log) result_.tally.add(worker.log->tally);
    }
    result_.tally.peak_live = std::min(result_.tally.peak_live, subject_.capacity);
    result_.states = known_.states();
    result_.bytes = known_.bytes();
  }

  const Sandbox& sandbox_;
  const SubjectSpec& subject_;
  const ExploreOptions& options_;
  const double started_ = now();
  StateSet known_;
  std::deque<Run> runs_;  // handed out and not yet merged, in order
  std::vector<Worker> workers_;
  std::vector<std::pair<StateRecord, std::uint64_t>> arrivals_;

  StateId next_ = 0;  // the first that is not handed out
  StateId level_end_ = 0;
  std::uint64_t run_length_ = 1;
  bool has_failure_ = false;
  std::optional<End> limit_met_;
  std::optional<End> end_;
  Explored result_;
};

}  // namespace

Explored explore(const Sandbox& sandbox, const ExploreOptions& options) {
  return Exploration(sandbox, options).run();
}

}  // namespace listcheck::detail
