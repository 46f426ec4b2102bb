#include "search/shallow.hpp"

#include "search/moves.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// A trace costs about as much as its subject has cells to reset, plus this.
constexpr std::uint64_t kCostOfATrace = 200;
constexpr std::uint64_t kBudget = 20'000'000;
constexpr std::uint64_t kMostTracesInChildrenOfTheirOwn = 2'000;
// Each costs as much as all the traces of a subject that does not leak.
constexpr std::uint64_t kMostOutgrownChildren = 8;

bool is_past(std::optional<double> deadline) { return deadline && now() >= *deadline; }

// Key 0, keys that share its bucket, and one that does not.
std::vector<Word> telling_keys(Subject& subject, bool varied) {
  std::vector<Word> keys{0};
  for (const bool shares_bucket : {true, true, false}) add_key_beside_zero(keys, subject, 0, shares_bucket);
  if (!varied) return keys;
  // For a compare that stops short of the higher bytes.
  for (const std::uint32_t shift : {8, 16, 32}) add_key_beside_zero(keys, subject, shift, true);
  add_once(keys, all_ones(subject.description().key_bits));
  return keys;
}

// From the plainest to the most varied.
std::vector<Choices> tiers_for(Subject& subject) {
  const Description& description = subject.description();
  const bool is_map = description.model == ModelKind::map;
  Choices plain;
  if (!is_map && description.lists > 1) plain.lists.push_back(1);
  if (is_map) plain.keys = telling_keys(subject, false);
  std::vector<Choices> tiers{plain};

  Choices other = plain;
  other.values = {all_ones(description.value_bits)};
  other.noise = description.takes_noise ? 1 : 0;
  tiers.push_back(other);

  Choices varied = plain;
  varied.values = {0, 1};
  add_once(varied.values, all_ones(description.value_bits));
  if (is_map) varied.keys = telling_keys(subject, true);
  if (!is_map) add_once(varied.lists, static_cast<std::uint16_t>(description.lists - 1));
  varied.slots.push_back(static_cast<Slot>(description.capacity - 1));
  tiers.push_back(varied);
  if (description.takes_noise) tiers.emplace_back(varied).noise = 1;
  return tiers;
}

// Tries the traces in a fixed order, from the `first`th to the `last`th.
class Enumeration {
 public:
  Enumeration(Runner& runner, std::uint64_t first, std::uint64_t last, std::optional<double> deadline)
      : runner_(runner), first_(first), last_(last), deadline_(deadline) {}

  void run(std::size_t depth) {
    if (!runner_.start()) return;
    const std::vector<Choices> tiers = tiers_for(runner_.checker().subject());
    for (std::size_t length = 1; length <= depth; ++length) {
      for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        Choices choices = tiers[tier];
        passes_over_idle_steps_ = tier != 0 && length > 2;
        moves_.clear();
        for (std::uint32_t place = 0; place < length; ++place) {
          moves_.push_back(moves_of(runner_.checker().subject().description(), choices));
          choices.nodes.push_back(place);
        }
        if (!extend()) return;
      }
    }
    runner_.board().state = Board::State::finished;
  }

 private:
  // Says whether to go on.
  bool extend() {
    if (trace_.size() == moves_.size()) return try_trace();
    const Description& subject = runner_.checker().subject().description();
    for (const Step& move : moves_[trace_.size()]) {
      if (move.node != kNullNode && !allocates(subject.operations[trace_[move.node].operation].action))
        continue;
      if (passes_over_idle_steps_ && trace_.size() + 1 < moves_.size() && is_idle(move, subject)) continue;
      trace_.push_back(move);
      if (!extend()) return false;
      trace_.pop_back();
    }
    return true;
  }

  // Whether the model would stay as it is. Only state that nothing describes could make such a step matter.
  bool is_idle(const Step& move, const Description& subject) const {
    const Action action = subject.operations[move.operation].action;
    if (allocates(action)) return false;
    return facts(action).effect == Effect::looks ||
           std::none_of(trace_.begin(), trace_.end(), [&](const Step& step) {
             return allocates(subject.operations[step.operation].action) &&
                    (!takes(action, Variable::key) || step.key == move.key);
           });
  }

  bool try_trace() {
    if (count_++ < first_) return true;
    runner_.board().case_index = count_ - 1;
    if (!runner_.replay(trace_)) return false;
    runner_.finish();
    if (count_ <= last_ && !runner_.has_outgrown_process() && !is_past(deadline_)) return true;
    runner_.board().state = Board::State::tired;
    return false;
  }

  Runner& runner_;
  std::uint64_t first_;
  std::uint64_t last_;
  std::optional<double> deadline_;
  std::uint64_t count_ = 0;
  bool passes_over_idle_steps_ = false;
  std::vector<Steps> moves_;  // by place in the trace
  Steps trace_;
};

}  // namespace

std::optional<Catch> find_shallow_failure(Sandbox& sandbox, std::size_t depth,
                                          std::optional<double> deadline) {
  const Description& subject = sandbox.description();
  const std::uint64_t limit = sandbox.forks_per_trace
                                  ? kMostTracesInChildrenOfTheirOwn
                                  : kBudget / (kCostOfATrace + subject.capacity + subject.lists);
  const SharedBoard shared = make_board();
  Board& board = *shared;
  std::uint64_t outgrown = 0;
  for (std::uint64_t first = 0; first < limit && !is_interrupted() && !is_past(deadline);) {
    board.state = Board::State::running;
    board.is_reading = false;
    board.case_index = first;
    Child child(board, sandbox.short_hang_seconds(), Child::Output::discarded, [&](Channel&) {
      Runner runner(sandbox.subject, sandbox.reading, board);
      Enumeration(runner, first, sandbox.forks_per_trace ? first : limit, deadline).run(depth);
    });
    const PropertySet broken = sandbox.verdict(board, child.finish());
    if (broken.empty() && board.state == Board::State::finished) break;
    if (broken.empty() && !sandbox.forks_per_trace && ++outgrown == kMostOutgrownChildren) break;
    if (!broken.empty() && !sandbox.learns_to_read_carefully(board))
      return Catch{board.trace(subject), broken};
    first = std::max(first, std::uint64_t{board.case_index}) + (broken.empty() ? 1 : 0);
  }
  return std::nullopt;
}

}  // namespace listcheck::detail
