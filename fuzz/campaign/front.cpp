#include "fuzz/campaign/front.hpp"

#include <fmt/core.h>

#include <csignal>

#include "fuzz/input.hpp"
#include "support/clock.hpp"

namespace listcheck::detail {
namespace {

// Other campaigns may have saved traces meanwhile.
constexpr double kSecondsBetweenReadings = 1;
// Workers in a row that die outside any trace.
constexpr std::uint32_t kMostStillbirths = 20;
// Fewer are not worth a process.
constexpr std::uint64_t kLeastCasesPerTurn = 1'000;
constexpr std::uint64_t kNoLimit = ~std::uint64_t{0} >> 1;

}  // namespace

Front::Front(const Quarry& quarry, const CampaignOptions& options, double started)
    : quarry_(quarry),
      options_(options),
      subject_(quarry.sandbox.description()),
      started_(started),
      stock_(quarry.corpus, subject_, options.prunes_old),
      faults_(quarry.sandbox, quarry.corpus, harvest_.result,
              options.seconds ? std::optional(started + *options.seconds) : std::nullopt),
      seeds_(Random(options.seed).next() ^ Random(~std::uint64_t{options.shard}).next()),
      cases_left_(options.cases.value_or(kNoLimit)) {
  read_corpus(quarry.corpus);
  for (const Corpus& source : quarry.sources) read_corpus(source);
}

void Front::read_corpus(const Corpus& corpus) {
  for (std::string& complaint : stock_.read(corpus)) harvest_.result.notes.push_back(std::move(complaint));
  read_at_ = now();
}

bool Front::has_work() const {
  return !is_lost() && (cases_left_ != 0 || (workers_ == 0 && stock_.has_unmeasured()));
}

void Front::start(Seat& seat, double seconds) {
  // Without a time limit a run does not depend on the clock, so that a seed repeats it.
  if (options_.seconds && has_had_a_turn_ && now() - read_at_ >= kSecondsBetweenReadings)
    read_corpus(quarry_.corpus);
  const std::uint64_t share = options_.cases.value_or(kNoLimit) / options_.jobs + 1;
  seat.cases = std::min(cases_left_, std::max(share, kLeastCasesPerTurn));
  cases_left_ -= seat.cases;
  seat.is_hurried = faults_.hurries();
  const Sandbox& sandbox = quarry_.sandbox;
  seat.is_isolated = sandbox.forks_per_trace;

  Board& board = *seat.board;
  board.state = Board::State::running;
  board.length = 0;
  board.is_reading = false;
  board.must_stop = false;
  board.has_cut_a_trace = 0;
  board.tally = {};
  (new (&*seat.slate) Slate{})->specimen = kNoSpecimen;
  const Turn turn{sandbox, stock_, faults_, *detours_, *footprints_, seeds_.next(), seat.cases, seconds};
  seat.child.emplace(board, seat.is_hurried ? sandbox.short_hang_seconds() : sandbox.hang_seconds,
                     Child::Output::discarded,
                     [&](Channel& parent) { work(turn, board, *seat.slate, parent); });
  ++workers_;
}

void Front::listen(Seat& seat) {
  while (const std::optional<std::string> message = seat.child->take_message()) {
    Dispatch dispatch = Dispatch::unpack(*message);
    if (dispatch.kind == Dispatch::Kind::measured)
      stock_.measure(dispatch.specimen, std::move(dispatch.features));
    if (dispatch.kind == Dispatch::Kind::discovered) stock_.add(dispatch.input, std::move(dispatch.features));
    if (dispatch.kind != Dispatch::Kind::failed || dispatch.broken.empty()) continue;
    consider({.caught = {steps_of(dispatch.input, subject_), dispatch.broken},
              .was_alone = seat.is_isolated,
              .follows_a_failure = dispatch.follows_a_failure},
             dispatch.specimen);
    // The worker goes by what was known when it began.
    if (faults_.is_spoilt_by_failure() || quarry_.sandbox.forks_per_trace != seat.is_isolated ||
        !faults_.known()[fault_of(dispatch.broken, steps_of(dispatch.input, subject_))])
      seat.board->must_stop = true;
  }
}

void Front::consider(Sighting sighting, std::uint64_t specimen) {
  const bool is_of_file = specimen < stock_.specimens().size();
  if (is_of_file) sighting.path = stock_.specimens()[specimen].path;
  const std::optional<Failure> failure = faults_.consider(sighting);
  const bool is_known = faults_.known()[fault_of(sighting.caught.broken, sighting.caught.steps)];
  if (is_of_file && (is_known || failure || !sighting.is_doubtful())) stock_.set_aside(specimen);
  if (failure && options_.on_failure) options_.on_failure(subject_, *failure);
}

void Front::collect(Seat& seat) {
  listen(seat);
  const std::optional<Ending> ending = seat.child->ending();
  seat.child.reset();
  --workers_;
  const std::uint64_t cases = std::min(std::uint64_t{seat.slate->cases}, seat.cases);
  harvest_.cases += cases;
  cases_left_ += seat.cases - cases;
  harvest_.result.tally.add(seat.board->tally);
  if (seat.board->has_cut_a_trace && !std::exchange(has_cut_a_trace_, true))
    harvest_.result.notes.emplace_back(kCutShortNote);
  if (ending) judge_ending(seat, *ending);
}

void Front::judge_ending(Seat& seat, const Ending& ending) {
  const Board& board = *seat.board;
  const Slate& slate = *seat.slate;
  const bool was_killed = ending.kind == Ending::Kind::signalled && ending.code == SIGKILL;
  const bool has_left = board.state == Board::State::finished && slate.is_in_trace == 0;
  has_had_a_turn_ |= (has_left || slate.cases != 0) && !stock_.has_unmeasured();
  if (has_left || (subject_.native && slate.is_in_trace != 0)) {
    stillbirths_ = 0;
  } else if (!(subject_.native || was_killed) || ++stillbirths_ == kMostStillbirths) {
    has_broken_down_ = true;
    return fail(fmt::format("a worker for {} ended unexpectedly ({} {})", subject_.name,
                            ending.kind == Ending::Kind::signalled ? "signal" : "status", ending.code));
  }
  if (!subject_.native || slate.is_in_trace == 0) return;
  if (quarry_.sandbox.reading == Reading::bulk && quarry_.sandbox.learns_to_read_carefully(board)) return;

  detours_->note_failure(slate.traits, true);
  consider({.caught = {board.trace(subject_), {ending.property()}},
            .was_alone = seat.is_isolated,
            .follows_a_failure = slate.has_failed != 0,
            // A worker that waits for a process of its own seems asleep, however busy the machine is.
            .was_hurried = ending.kind == Ending::Kind::hung && (seat.is_hurried || seat.is_isolated),
            .was_killed = was_killed},
           slate.specimen);
}

void Front::fail(const std::string& message) {
  harvest_.result.errors.push_back(message);
  if (options_.on_error) options_.on_error(message);
}

void Front::merge() {
  const std::size_t before = stock_.count().features;
  try {
    stock_.merge();
  } catch (const SystemError& error) {
    fail(error.what());
  }
  if (stock_.count().features > before) harvest_.last_growth = now() - started_;
}

void Front::add_to(Scoreline& score) const {
  score.operations += harvest_.result.tally.operations();
  score.features += stock_.count().features;
  score.traces += stock_.count().useful;
  score.faults += harvest_.result.failures.size();
}

Harvest Front::finish() {
  merge();
  faults_.finish();
  Result& result = harvest_.result;
  result.seconds = now() - started_;
  result.tally.peak_live = std::min(result.tally.peak_live, subject_.capacity);
  if (has_broken_down_) result.why_incomplete = "its workers could not be run";
  if (result.failures.empty()) result.note_gaps(subject_);
  harvest_.count = stock_.count();
  result.replayed = harvest_.count.replayed;
  if (auto* coverage = dynamic_cast<Coverage*>(&quarry_.sandbox.subject))
    harvest_.code = coverage->survey(*footprints_);
  return std::move(harvest_);
}

}  // namespace listcheck::detail
