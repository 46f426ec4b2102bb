// Where a fault needs a count to wrap, every counted step is needed, and so is every node that one of them
// names. Deleting gets nowhere. This pass builds a new trace: a fill, then a step or two over and over.
#include <numeric>
#include <unordered_set>

#include "search/moves.hpp"
#include "search/shrink/clues.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLeastRepeats = 4;
constexpr std::size_t kByteWrap = 256;
constexpr std::size_t kLongestForEveryCount = 48;
constexpr std::size_t kLongestEnding = 3;

struct Loop {
  Steps beginning;
  Steps body;
  std::size_t uses;  // of the body's operation in the best trace

  Steps unrolled(std::size_t times) const {
    Steps steps = beginning;
    steps.reserve(beginning.size() + times * body.size() + kLongestEnding);
    for (; times > 0; --times) steps.insert(steps.end(), body.begin(), body.end());
    return steps;
  }
};

class Repeater {
 public:
  Repeater(Attempts& attempts, Effort effort)
      : attempts_(attempts),
        subject_(attempts.subject()),
        effort_(effort),
        clues_(attempts),
        uses_(subject_.operations.size()),
        samples_(uses_.size(), clues_.failing) {
    for (const Step& step : attempts.best().steps) {
      ++uses_[step.operation];
      samples_[step.operation] = step;
    }
  }

  void run() {
    const std::size_t length = attempts_.length();
    // A fill has its own passes, and one step repeated has nothing to gain from another ending.
    if (length < clues_.allocations + kLeastRepeats) return;
    if (effort_ == Effort::thorough && length > kLongestForEveryCount &&
        *std::max_element(uses_.begin(), uses_.end()) + kLongestEnding > length)
      return;
    if (effort_ == Effort::thorough) collect_endings();
    choose_fill();

    const std::vector<std::uint16_t> order = operations_in_order();
    std::vector<std::size_t> wraps{kByteWrap};
    if (effort_ == Effort::thorough && length > kLongestForEveryCount) {
      for (const std::size_t wrap : {std::size_t{subject_.capacity}, std::bit_floor(length)})
        add_once(wraps, wrap);
    }
    for (const std::size_t wrap : wraps) {
      if (effort_ == Effort::thorough && wrap >= attempts_.length() && length > kLongestForEveryCount)
        continue;
      wrap_ = wrap;
      courses_.clear();
      for (const std::uint16_t operation : order) {
        for (const Step& move : moves_like(samples_[operation], operation, clues_.list)) try_move(move);
      }
    }
  }

 private:
  const Operation& operation_of(const Step& step) const { return subject_.operations[step.operation]; }

  void choose_fill() {
    for (const Fill& fill : fills_for(attempts_, clues_, 1)) {
      fill_ = fill.steps;
      fill_.resize(std::min<std::size_t>(fill_.size(), subject_.capacity));
      for (const std::size_t count : telling_counts(fill, clues_)) add_once(counts_, count);
    }
    for (const std::size_t count : {fill_.size(), fill_.size() - 1}) add_once(counts_, count);
    std::erase_if(counts_, [&](std::size_t count) { return count > fill_.size(); });
  }

  // The most used first. Without an ending, though, it is the failing one that must be counted.
  std::vector<std::uint16_t> operations_in_order() const {
    std::vector<std::uint16_t> order(uses_.size());
    std::iota(order.begin(), order.end(), std::uint16_t{0});
    const auto rank = [&](std::uint16_t index) {
      return std::pair(effort_ == Effort::quick && index == clues_.failing.operation, uses_[index]);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](auto left, auto right) { return rank(left) > rank(right); });
    return order;
  }

  // The operation on either end of the list, with the sample's numbers.
  Steps moves_like(const Step& sample, std::uint16_t operation, std::uint16_t list) const {
    Choices choices{.lists = {list},
                    .nodes = {node_from_head(list, 0), node_from_tail(list, 0)},
                    .values = {sample.value()},
                    .keys = {sample.key()},
                    .numbers = numbers_of(sample, subject_),
                    .sizes = {sample.size()},
                    .slots = {supplied_slot(sample, subject_)},
                    .noise = sample.noise};
    const Operation& facts = subject_.operations[operation];
    if (facts.takes(Variable::from) || facts.survives(Misuse::wrong_list))
      add_once(choices.lists, list == clues_.list ? clues_.other_list : clues_.list);
    if (!clues_.suspects.empty()) choices.nodes.push_back(node_in_slot(clues_.suspects[0]));
    Steps moves = moves_of(subject_, choices);
    std::erase_if(moves, [&](const Step& move) { return move.operation != operation; });
    return moves;
  }

  // An allocation of the node that the move looks for, or else of one like the node at fault.
  Step maker_for(const Step& move) const {
    const Step& model = clues_.maker_of(clues_.suspects.empty() ? 0 : clues_.suspects[0]);
    Step maker = fill_.front();
    for (const Parameter& parameter : operation_of(maker).new_nodes())
      maker[parameter] = supplied_slot(model, subject_);
    maker.noise = model.noise;
    for (const Variable variable : {Variable::value, Variable::key})
      set_if_taken(maker, variable, (operation_of(move).takes(variable) ? move : model)[variable], subject_);
    return maker;
  }

  // A move that cannot go on by itself takes turns with one that undoes it.
  void try_move(const Step& move) {
    const Operation& operation = operation_of(move);
    try_body({move}, move);
    if (fill_.empty()) return;
    if (operation.takes(Variable::from) && move.list() != clues_.list && move.list() != kOwnList) {
      for (const Step& back : moves_like(move, move.operation, move.list())) {
        if (back.list() == clues_.list) try_body({move, back}, move);
      }
    }
    if (operation.frees()) try_body({maker_for(move), move}, move);
    if (!operation.allocates()) return;

    // It runs until the pool is full, since each free is one step more.
    Steps full = fill_;
    if (!operation.takes(Variable::key))
      std::fill(full.begin() + (operation.names_node() ? 1 : 0), full.end(), move);
    for (std::uint32_t index = 0; index < uses_.size(); ++index) {
      const Operation& undoing = subject_.operations[index];
      const Steps freeings = undoing.frees() ? moves_like(move, index, clues_.list) : Steps{};
      if (freeings.empty()) continue;
      const Step freeing = freeings.front();
      if (undoing.growth == Growth::frees_many) {
        Steps body = full;
        body.push_back(freeing);
        try_loop({{}, std::move(body), uses_[move.operation]});
      } else {
        Steps beginning = full;
        set_if_taken(beginning.back(), Variable::key, move.key(), subject_);
        try_loop({std::move(beginning), {freeing, move}, uses_[move.operation]});
        try_body({move, freeing}, move);
      }
    }
  }

  void try_body(const Steps& body, const Step& move) {
    for (const std::size_t count : counts_) {
      if (attempts_.is_spent()) return;
      const Steps plain(fill_.data(), fill_.data() + count);
      Steps own = plain;
      if (count != 0) own.back() = maker_for(move);
      try_loop({own, body, uses_[move.operation]});
      if (own != plain && (count == 1 || count == fill_.size()))
        try_loop({plain, body, uses_[move.operation]});
    }
  }

  void try_loop(const Loop& loop) {
    if (attempts_.is_spent() || loop.beginning.size() + 2 * loop.body.size() >= attempts_.length()) return;
    // In a short list, several ways to name a node come to the same.
    const std::optional<std::size_t> course = attempts_.course_of(loop.unrolled(2));
    if (!course || !courses_.insert(*course + loop.beginning.size()).second) return;
    const auto room = [&] {
      return attempts_.length() - std::min(attempts_.length(), loop.beginning.size() + 1);
    };
    if (effort_ == Effort::quick) {
      // A replay stops at its failure, so the count need not be known.
      const std::size_t times = std::min(room() / loop.body.size() + 1, std::max(loop.uses, kByteWrap) + 2);
      Steps candidate = loop.unrolled(times);
      candidate.resize(std::min(candidate.size(), attempts_.length() - 1));
      attempts_.improves(candidate);
      return;
    }
    for (const std::size_t times : telling_times(loop)) {
      for (const Steps& ending : endings_) {
        if (times * loop.body.size() + ending.size() > room() || attempts_.is_spent()) continue;
        Steps candidate = loop.unrolled(times);
        candidate.insert(candidate.end(), ending.begin(), ending.end());
        attempts_.improves(candidate);
      }
    }
  }

  // Around where counts wrap, whether or not the beginning counts too.
  std::vector<std::size_t> telling_times(const Loop& loop) const {
    const std::size_t length = attempts_.length();
    std::vector<std::size_t> times;
    for (std::size_t count = 2; length <= kLongestForEveryCount && count < length; ++count)
      times.push_back(count);
    for (const std::size_t count : {wrap_, wrap_ - 1, wrap_ - loop.beginning.size()}) {
      if (count >= 2 && count < length) add_once(times, count);
    }
    return times;
  }

  // The trace's last few steps, naming their nodes by slot or as an end of the list.
  void collect_endings() {
    const std::size_t length = attempts_.length();
    for (std::size_t kept = 1; kept <= std::min(kLongestEnding, length); ++kept) {
      for (const std::uint32_t name :
           {kNullNode, node_from_head(clues_.list, 0), node_from_tail(clues_.list, 0)}) {
        Steps ending;
        for (std::size_t index = length - kept; index < length; ++index) {
          Step& step = ending.emplace_back(bound_to_slot(attempts_, index));
          if (name == kNullNode) continue;
          const Operation& operation = operation_of(step);
          if (operation.names_node() && step[operation.nodes.front()] != kNullNode)
            step[operation.nodes.front()] = name;
          for (const Parameter& parameter : operation.new_nodes()) step[parameter] = kNoSlot;
        }
        if (kept == 1 || name == kNullNode) add_once(endings_, std::move(ending));
      }
    }
  }

  Attempts& attempts_;
  const SubjectSpec& subject_;
  Effort effort_;
  Clues clues_;
  std::vector<std::size_t> uses_;  // by operation
  Steps samples_;                  // the last step of each
  Steps fill_;
  std::vector<std::size_t> counts_{0, 1, 2, 3};  // of the fill's steps
  std::vector<Steps> endings_;
  std::size_t wrap_ = 0;
  std::unordered_set<std::size_t> courses_;  // tried for this wrap
};

}  // namespace

void repeat_steps(Attempts& attempts, Effort effort) { Repeater(attempts, effort).run(); }

}  // namespace listcheck::detail
