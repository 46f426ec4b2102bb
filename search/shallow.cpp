#include "search/shallow.hpp"

#include "models/arena.hpp"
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
constexpr std::size_t kDepthWithoutNodes = 6;

bool is_past(std::optional<double> deadline) { return deadline && now() >= *deadline; }

bool may_add(const Step& step, const SubjectSpec& subject) {
  const Growth growth = subject.operations[step.operation].growth;
  return growth == Growth::allocates || growth == Growth::unknown;
}

// Key 0, keys that share its bucket, and one that does not.
std::vector<Word> telling_keys(Subject& subject, bool varied) {
  std::vector<Word> keys{0};
  for (const bool shares_bucket : {true, true, false}) add_key_beside_zero(keys, subject, 0, shares_bucket);
  if (!varied) return keys;
  // For a compare that stops short of the higher bytes.
  for (const std::uint32_t shift : {8, 16, 32}) add_key_beside_zero(keys, subject, shift, true);
  add_once(keys, all_ones(subject.spec().key_bits));
  return keys;
}

struct Tier : Choices {
  std::size_t depth = kShallowDepth;  // of the longest traces in which it is tried
  bool counts_values = false;         // each step has a value of its own, and looks for those before
};

// Without nodes, an item is only told from the next by its value, and a block's size decides where it goes.
void add_tiers_without_nodes(std::vector<Tier>& tiers, Subject& subject) {
  const SubjectSpec& spec = subject.spec();
  Tier deep{tiers.front(), kDepthWithoutNodes};
  if (spec.model == ModelKind::allocator) {
    const auto offset = [&](Word size) { return size_offset(size, spec.arena); };
    const Word largest = largest_promised(subject.handles().arena, spec.arena), most = spec.arena.most_size;
    add_once(deep.sizes, offset(largest));
    tiers.front() = deep;
    tiers[1].sizes = {offset(2), offset(most)};
    for (std::size_t tier = 2; tier < tiers.size(); ++tier)
      tiers[tier].sizes = {0,
                           offset(3),
                           offset(8),
                           offset(largest / 2),
                           offset(largest),
                           offset(largest + 1),
                           offset(most - 1)};
    deep.sizes = {0, offset(16)};
    tiers.push_back(deep);
    return;
  }
  tiers.emplace_back(deep).counts_values = true;
  deep.values = {0, 1, std::min<Word>(2, all_ones(spec.value_bits))};
  if (spec.model == ModelKind::sequence) tiers.push_back(deep);
}

// From the plainest to the most varied.
std::vector<Tier> tiers_for(const Checker& checker) {
  Subject& subject = checker.subject();
  const SubjectSpec& spec = subject.spec();
  const bool is_map = spec.has_keys();
  Tier plain;
  if (!is_map && spec.lists > 1) plain.lists.push_back(1);
  if (is_map) plain.keys = telling_keys(subject, false);
  const Pool& adopted = checker.model().pool();
  for (const std::uint32_t index : {0U, adopted.live() - 1, 1U}) {
    if (index < adopted.live()) add_once(plain.nodes, adopted_name(adopted.live_node(index)));
  }
  plain.numbers = {0, 1};
  std::vector<Tier> tiers{plain};

  Tier other = plain;
  other.values = {all_ones(spec.value_bits)};
  other.numbers = {2, ~Word{0}};
  other.noise = spec.takes_noise ? 1 : 0;
  tiers.push_back(other);

  Tier varied = plain;
  varied.values = {0, 1};
  varied.numbers = {0, 1, 2, ~Word{0}};
  add_once(varied.values, all_ones(spec.value_bits));
  if (is_map) varied.keys = telling_keys(subject, true);
  if (!is_map) add_once(varied.lists, static_cast<std::uint16_t>(spec.lists - 1));
  varied.slots.push_back(static_cast<Slot>(spec.capacity - 1));
  tiers.push_back(varied);
  if (spec.takes_noise) tiers.emplace_back(varied).noise = 1;
  if (!spec.has_nodes()) add_tiers_without_nodes(tiers, subject);
  return tiers;
}

// Tries the traces in a fixed order, from the `first`th to the `last`th.
class Enumeration {
 public:
  Enumeration(Runner& runner, std::uint64_t first, std::uint64_t last, std::optional<double> deadline)
      : runner_(runner), first_(first), last_(last), deadline_(deadline) {}

  void run(std::size_t depth) {
    if (!runner_.start()) return;
    const std::vector<Tier> tiers = tiers_for(runner_.checker());
    for (std::size_t length = 1; length <= depth; ++length) {
      for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        Tier choices = tiers[tier];
        if (length > choices.depth) continue;
        passes_over_idle_steps_ = length > (tier == 0 ? kShallowDepth : 2);
        moves_.clear();
        for (std::uint32_t place = 0; place < length; ++place) {
          if (choices.counts_values) {
            choices.values = {(place + 1) & all_ones(runner_.checker().subject().spec().value_bits)};
            add_once(choices.sought_values, choices.values[0]);
          }
          moves_.push_back(moves_of(runner_.checker().subject().spec(), choices));
          choices.nodes.push_back(place);
        }
        if (!extend()) return;
      }
    }
    runner_.log().state = RunLog::State::finished;
  }

 private:
  // Says whether to go on.
  bool extend() {
    if (trace_.size() == moves_.size()) return try_trace();
    const SubjectSpec& subject = runner_.checker().subject().spec();
    for (const Step& move : moves_[trace_.size()]) {
      bool names_new_nodes = true;
      for_each_named_step(move, subject,
                          [&](std::uint32_t index) { names_new_nodes &= may_add(trace_[index], subject); });
      if (!names_new_nodes) continue;
      if (passes_over_idle_steps_ && trace_.size() + 1 < moves_.size() && is_idle(move, subject)) continue;
      trace_.push_back(move);
      if (!extend()) return false;
      trace_.pop_back();
    }
    return true;
  }

  // Whether the model would stay as it is. Only state that nothing describes could make such a step matter.
  bool is_idle(const Step& move, const SubjectSpec& subject) const {
    const Operation& operation = subject.operations[move.operation];
    if (operation.growth == Growth::looks) return true;
    if (may_add(move, subject) || subject.start == Start::adopt) return false;
    return std::none_of(trace_.begin(), trace_.end(), [&](const Step& step) {
      return may_add(step, subject) && (!operation.takes(Variable::key) || step.key() == move.key());
    });
  }

  bool try_trace() {
    if (count_++ < first_) return true;
    runner_.log().case_index = count_ - 1;
    if (!runner_.replay(trace_)) return false;
    runner_.finish();
    if (count_ <= last_ && !runner_.has_outgrown_process() && !is_past(deadline_)) return true;
    runner_.log().state = RunLog::State::tired;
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

std::size_t shallow_depth(const SubjectSpec& subject) {
  return subject.has_nodes() ? kShallowDepth : kDepthWithoutNodes;
}

std::optional<Catch> find_shallow_failure(Sandbox& sandbox, std::size_t depth,
                                          std::optional<double> deadline) {
  const SubjectSpec& subject = sandbox.spec();
  const std::uint64_t limit = sandbox.forks_per_trace
                                  ? kMostTracesInChildrenOfTheirOwn
                                  : kBudget / (kCostOfATrace + subject.capacity + subject.lists);
  const SharedRunLog shared = make_run_log();
  RunLog& log = *shared;
  std::uint64_t outgrown = 0;
  for (std::uint64_t first = 0; first < limit && !is_interrupted() && !is_past(deadline);) {
    log.state = RunLog::State::running;
    log.is_reading = false;
    log.case_index = first;
    Child child(log, sandbox.short_hang_seconds(), Child::Output::discarded, [&](Channel&) {
      Runner runner(sandbox.subject, sandbox.reading, log);
      Enumeration(runner, first, sandbox.forks_per_trace ? first : limit, deadline).run(depth);
    });
    const PropertySet broken = sandbox.verdict(log, child.finish());
    if (broken.empty() && log.state == RunLog::State::finished) break;
    if (broken.empty() && !sandbox.forks_per_trace && ++outgrown == kMostOutgrownChildren) break;
    if (!broken.empty() && !sandbox.learns_to_read_carefully(log)) return Catch{log.trace(subject), broken};
    first = std::max(first, std::uint64_t{log.case_index}) + (broken.empty() ? 1 : 0);
  }
  return std::nullopt;
}

}  // namespace listcheck::detail
