#include "fuzz/campaign/subject_campaign.hpp"

#include <fmt/core.h>

#include <csignal>

#include "fuzz/input.hpp"
#include "support/clock.hpp"

namespace listcheck::detail {
namespace {

// Other campaigns may have saved traces meanwhile.
constexpr double kSecondsBetweenReadings = 1;
// Workers in a row that die outside any trace.
constexpr std::uint32_t kMostFailedStarts = 20;
// Fewer are not worth a process.
constexpr std::uint64_t kLeastCasesPerTurn = 1'000;
constexpr std::uint64_t kNoLimit = ~std::uint64_t{0} >> 1;

}  // namespace

SubjectCampaign::SubjectCampaign(const FuzzedSubject& fuzzed, const CampaignOptions& options, double started)
    : fuzzed_(fuzzed),
      options_(options),
      subject_(fuzzed.sandbox.spec()),
      started_(started),
      working_(fuzzed.corpus, subject_, options.prunes_old),
      faults_(fuzzed.sandbox, fuzzed.corpus, outcome_.result,
              options.seconds ? std::optional(started + *options.seconds) : std::nullopt),
      seeds_(Random(options.seed).next() ^ Random(~std::uint64_t{options.shard}).next()),
      cases_left_(options.cases.value_or(kNoLimit)) {
  read_corpus(fuzzed.corpus);
  for (const Corpus& source : fuzzed.sources) read_corpus(source);
}

void SubjectCampaign::read_corpus(const Corpus& corpus) {
  for (std::string& complaint : working_.read(corpus)) outcome_.result.notes.push_back(std::move(complaint));
  read_at_ = now();
}

bool SubjectCampaign::has_work() const {
  return !cannot_run() && (cases_left_ != 0 || (workers_ == 0 && working_.has_unmeasured()));
}

void SubjectCampaign::start(WorkerProcess& worker, double seconds) {
  // Without a time limit a run does not depend on the clock, so that a seed repeats it.
  if (options_.seconds && has_had_a_turn_ && now() - read_at_ >= kSecondsBetweenReadings)
    read_corpus(fuzzed_.corpus);
  const std::uint64_t share = options_.cases.value_or(kNoLimit) / options_.jobs + 1;
  worker.cases = std::min(cases_left_, std::max(share, kLeastCasesPerTurn));
  cases_left_ -= worker.cases;
  worker.has_short_limit = faults_.uses_short_limit();
  const Sandbox& sandbox = fuzzed_.sandbox;
  worker.is_isolated = sandbox.forks_per_trace;

  RunLog& log = *worker.log;
  log.state = RunLog::State::running;
  log.length = 0;
  log.is_reading = false;
  log.must_stop = false;
  log.has_cut_a_trace = 0;
  log.tally = {};
  (new (&*worker.status) WorkerStatus{})->entry = kNoEntry;
  const Turn turn{sandbox, working_, faults_, *detours_, *footprints_, seeds_.next(), worker.cases, seconds};
  worker.child.emplace(log, worker.has_short_limit ? sandbox.short_hang_seconds() : sandbox.hang_seconds,
                       Child::Output::discarded,
                       [&](Channel& parent) { work(turn, log, *worker.status, parent); });
  ++workers_;
}

void SubjectCampaign::listen(WorkerProcess& worker) {
  while (const std::optional<std::string> bytes = worker.child->take_message()) {
    WorkerMessage message = WorkerMessage::unpack(*bytes);
    if (message.kind == WorkerMessage::Kind::measured)
      working_.measure(message.entry, std::move(message.features));
    if (message.kind == WorkerMessage::Kind::discovered)
      working_.add(message.input, std::move(message.features));
    if (message.kind != WorkerMessage::Kind::failed || message.broken.empty()) continue;
    consider({.caught = {steps_of(message.input, subject_), message.broken},
              .was_alone = worker.is_isolated,
              .follows_a_failure = message.follows_a_failure},
             message.entry);
    // The worker goes by what was known when it began.
    if (faults_.must_restart_after_failure() || fuzzed_.sandbox.forks_per_trace != worker.is_isolated ||
        !faults_.known()[fault_of(message.broken, steps_of(message.input, subject_))])
      worker.log->must_stop = true;
  }
}

void SubjectCampaign::consider(FailureReport report, std::uint64_t entry) {
  const bool is_of_file = entry < working_.entries().size();
  if (is_of_file) report.path = working_.entries()[entry].path;
  const std::optional<Failure> failure = faults_.consider(report);
  const bool is_known = faults_.known()[fault_of(report.caught.broken, report.caught.steps)];
  if (is_of_file && (is_known || failure || !report.may_be_spurious())) working_.set_aside(entry);
  if (failure && options_.on_failure) options_.on_failure(subject_, *failure);
}

void SubjectCampaign::collect(WorkerProcess& worker) {
  listen(worker);
  const std::optional<Ending> ending = worker.child->ending();
  worker.child.reset();
  --workers_;
  const std::uint64_t cases = std::min(std::uint64_t{worker.status->cases}, worker.cases);
  outcome_.cases += cases;
  cases_left_ += worker.cases - cases;
  outcome_.result.tally.add(worker.log->tally);
  if (worker.log->has_cut_a_trace && !std::exchange(has_cut_a_trace_, true))
    outcome_.result.notes.emplace_back(kCutShortNote);
  if (ending) judge_ending(worker, *ending);
}

void SubjectCampaign::judge_ending(WorkerProcess& worker, const Ending& ending) {
  const RunLog& log = *worker.log;
  const WorkerStatus& status = *worker.status;
  const bool was_killed = ending.kind == Ending::Kind::signalled && ending.code == SIGKILL;
  const bool has_left = log.state == RunLog::State::finished && status.is_in_trace == 0;
  has_had_a_turn_ |= (has_left || status.cases != 0) && !working_.has_unmeasured();
  if (has_left || (subject_.native && status.is_in_trace != 0)) {
    failed_starts_ = 0;
  } else if (!(subject_.native || was_killed) || ++failed_starts_ == kMostFailedStarts) {
    has_broken_down_ = true;
    return fail(fmt::format("a worker for {} ended unexpectedly ({} {})", subject_.name,
                            ending.kind == Ending::Kind::signalled ? "signal" : "status", ending.code));
  }
  if (!subject_.native || status.is_in_trace == 0) return;
  if (log.is_reading && fuzzed_.sandbox.reading <= Reading::bulk &&
      fuzzed_.sandbox.learns_to_read_carefully(log))
    return;

  detours_->note_failure(status.traits, true);
  consider(
      {.caught = {log.trace(subject_), {ending.property()}},
       .was_alone = worker.is_isolated,
       .follows_a_failure = status.has_failed != 0,
       // A worker that waits for a process of its own seems asleep, however busy the machine is.
       .had_short_limit = ending.kind == Ending::Kind::hung && (worker.has_short_limit || worker.is_isolated),
       .was_killed = was_killed},
      status.entry);
}

void SubjectCampaign::fail(const std::string& message) {
  outcome_.result.errors.push_back(message);
  if (options_.on_error) options_.on_error(message);
}

void SubjectCampaign::merge() {
  const std::size_t before = working_.count().features;
  try {
    working_.merge();
  } catch (const SystemError& error) {
    fail(error.what());
  }
  if (working_.count().features > before) outcome_.last_growth = now() - started_;
}

void SubjectCampaign::add_to(CampaignTotals& totals) const {
  totals.operations += outcome_.result.tally.operations();
  totals.features += working_.count().features;
  totals.traces += working_.count().useful;
  totals.faults += outcome_.result.failures.size();
}

CampaignResult SubjectCampaign::finish() {
  merge();
  faults_.finish();
  Result& result = outcome_.result;
  result.seconds = now() - started_;
  result.tally.peak_live = std::min(result.tally.peak_live, subject_.capacity);
  if (has_broken_down_) result.why_incomplete = "its workers could not be run";
  if (result.failures.empty()) result.note_gaps(subject_);
  outcome_.count = working_.count();
  result.replayed = outcome_.count.replayed;
  if (auto* coverage = dynamic_cast<Coverage*>(&fuzzed_.sandbox.subject))
    outcome_.code = coverage->survey(*footprints_);
  return std::move(outcome_);
}

}  // namespace listcheck::detail
