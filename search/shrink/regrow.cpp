// Deleting steps changes which slots the later ones get, so it cannot shorten a trace whose fault lies in one
// slot, or needs some count. These passes build a new trace instead: the shortest way to that slot or count,
// then a short ending.
#include "search/moves.hpp"
#include "search/shrink/clues.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestKeptEnding = 6;
constexpr std::size_t kFillsForAKeptEnding = 2;
constexpr std::size_t kMostFills = 7;
// Up to here, replays are cheap enough to end with any operation.
constexpr std::size_t kShortTrace = 8;
constexpr std::size_t kShortChain = 32;

// The free steps of an ending: allocations, the last of which takes the slot aimed at, and then any.
struct Outline {
  std::size_t allocations;
  std::size_t others;
  std::uint64_t breadth;  // roughly how many such endings there are
};
constexpr Outline kOutlines[] = {{1, 0, 10},    {0, 1, 30},    {2, 0, 100},   {0, 2, 200},    {1, 1, 300},
                                 {2, 1, 1'500}, {1, 2, 2'000}, {0, 3, 5'000}, {2, 2, 20'000}, {1, 3, 40'000}};
constexpr std::uint64_t kWidestQuickOutline = 300;

// Candidates that share a beginning, and the outline of their endings.
struct Family {
  std::span<const Step> beginning;
  Outline outline;
  const Fill* fill;  // that the beginning is of; none for the trace's own
  Slot target;
  std::uint64_t rank;  // its cost, times how unlikely it is
};

void add_nodes(Choices& choices, const Clues& clues, const Family& family) {
  if (family.target != kNoSlot) choices.nodes.push_back(node_in_slot(family.target));
  for (std::size_t rank = 0; rank < std::min<std::size_t>(clues.suspects.size(), 2); ++rank)
    add_once(choices.nodes, node_in_slot(clues.suspects[rank]));
  for (const std::uint32_t place : {0, 1}) {
    for (const std::uint16_t list : choices.lists) {
      if (place != 0 && list != clues.list) continue;
      choices.nodes.push_back(node_from_head(list, place));
      choices.nodes.push_back(node_from_tail(list, place));
    }
  }
}

// In a map, a key is the only way to name a node.
void add_keys(Choices& choices, const Clues& clues, const Family& family) {
  const std::span<const Step> before = family.beginning;
  for (std::size_t place = 0; place < std::min<std::size_t>(before.size(), 2); ++place) {
    add_once(choices.keys, before[before.size() - 1 - place].key());
    add_once(choices.keys, before[place].key());
  }
  for (std::size_t index = 0; family.fill != nullptr && !clues.suspects.empty() && index < before.size();
       ++index) {
    if (family.fill->slots[index] == clues.suspects[0]) add_once(choices.keys, before[index].key());
  }
}

// For the allocations of an outline when `is_filling`, and otherwise for its other steps.
Steps moves_for(const SubjectSpec& subject, const Clues& clues, const Family& family, bool is_filling) {
  const Step& maker = family.target == kNoSlot ? clues.last_allocation : clues.maker_of(family.target);
  Choices choices{.lists = {clues.list},
                  .values = {maker.value()},
                  .keys = {maker.key()},
                  .numbers = numbers_of(is_filling ? maker : clues.failing, subject),
                  .slots = {supplied_slot(maker, subject)},
                  .noise = is_filling ? maker.noise : clues.failing.noise};
  add_once(choices.lists, clues.other_list);
  choices.sizes = {maker.size()};
  add_once(choices.sizes, Word{0});
  add_once(choices.keys, clues.failing.key());
  if (family.fill != nullptr) {
    for (const Word key : family.fill->spare_keys) add_once(choices.keys, key);
  }
  const Operation& operation = subject.operations[clues.failing.operation];
  if (operation.takes(Variable::value))
    add_once(operation.takes(ParameterKind::size) ? choices.sizes : choices.values, clues.failing.value());
  if (operation.takes(ParameterKind::position)) add_once(choices.positions, clues.failing.position());
  // Where values are compared, it matters whether one is the fill's.
  if (clues.sorts || (operation.takes(Variable::value) && !operation.allocates())) {
    for (const Word value : {0, 1}) add_once(choices.values, value);
  }
  if (is_filling) {
    choices.nodes = {node_from_head(clues.list, 0), node_from_tail(clues.list, 0)};
  } else {
    add_nodes(choices, clues, family);
    add_keys(choices, clues, family);
  }
  Steps moves = moves_of(subject, choices);
  if (is_filling)
    std::erase_if(moves, [&](const Step& move) { return !subject.operations[move.operation].allocates(); });
  return moves;
}

// The moves to try at each place of the ending.
std::vector<Steps> endings_for(const SubjectSpec& subject, const Clues& clues, const Family& family) {
  std::vector<Steps> places(family.outline.allocations, moves_for(subject, clues, family, true));
  places.resize(places.size() + family.outline.others, moves_for(subject, clues, family, false));
  const bool is_long = family.beginning.size() + places.size() > kShortTrace;
  if (is_long && (family.outline.others > 1 || places.size() > 2))
    std::erase_if(places.back(), [&](const Step& move) { return move.operation != clues.failing.operation; });
  return places;
}

// Says whether one was better. It goes on only from steps that did something, and from each of them once.
bool try_endings(Attempts& attempts, Steps& trace, std::span<const Steps> places) {
  Steps seen;
  for (const Step& move : places.front()) {
    if (attempts.is_spent()) break;
    trace.push_back(move);
    if (places.size() == 1) {
      if (attempts.improves(trace)) return true;
    } else if (const std::optional<Step> done = attempts.last_step_of(trace)) {
      const bool is_new = std::find(seen.begin(), seen.end(), *done) == seen.end();
      seen.push_back(*done);
      if (is_new && try_endings(attempts, trace, places.subspan(1))) return true;
    }
    trace.pop_back();
  }
  return false;
}

void add_families(std::vector<Family>& families, const Fill& fill, std::size_t fill_rank,
                  const Clues& clues) {
  std::size_t rank = 0;
  for (const std::size_t count : telling_counts(fill, clues)) {
    ++rank;
    // Allocations that could not be deleted, and are not there to reuse a slot, put the fault further on.
    const bool is_remote = count + 4 + 2 * clues.frees < clues.allocations;
    if (is_remote && fill_rank > 2 && !fill.is_one_chain) continue;
    for (const Outline& outline : kOutlines) {
      if (outline.allocations > count || (is_remote && outline.breadth > kWidestQuickOutline) ||
          (fill.is_one_chain && count > kShortChain && outline.allocations + outline.others > 1))
        continue;
      families.push_back({std::span(fill.steps).first(count - outline.allocations), outline, &fill,
                          fill.slots[count - 1],
                          outline.breadth * (count + 64) * (1 + rank) * (1 + fill_rank)});
    }
  }
}

// The last of the fill's nodes is the one aimed at, and is freed last.
Steps drained(std::span<const Step> fill, Step freeing, const SubjectSpec& subject, bool is_newest_first) {
  Steps steps(fill.begin(), fill.end());
  for (std::size_t place = 0; place < fill.size() && steps.size() < kLongestTrace; ++place) {
    const std::size_t maker = is_newest_first && place + 1 < fill.size() ? fill.size() - 2 - place : place;
    for (const Parameter& parameter : subject.operations[freeing.operation].live_nodes())
      freeing[parameter] = maker;
    set_if_taken(freeing, Variable::list, fill[maker].list(), subject);
    set_if_taken(freeing, Variable::key, fill[maker].key(), subject);
    steps.push_back(freeing);
  }
  return steps;
}

}  // namespace

void refill(Attempts& attempts) {
  if (attempts.length() < 2) return;
  const Clues clues(attempts);
  Steps ending;
  for (std::size_t back = std::min(kLongestKeptEnding, attempts.length()); back > 0; --back)
    ending.push_back(bound_to_slot(attempts, attempts.length() - back));

  const std::uint64_t before = attempts.improvements();
  const std::vector<Fill> fills = fills_for(attempts, clues, kFillsForAKeptEnding);
  for (std::size_t kept = 1; kept <= ending.size() && attempts.improvements() == before; ++kept) {
    for (const Fill& fill : fills) {
      for (const std::size_t count : telling_counts(fill, clues)) {
        for (const std::size_t length : {count - 1, count, count + 1}) {
          if (length > fill.steps.size() || length + kept >= attempts.length()) continue;
          Steps candidate(fill.steps.data(), fill.steps.data() + length);
          candidate.insert(candidate.end(), ending.end() - static_cast<std::ptrdiff_t>(kept), ending.end());
          attempts.improves(candidate);
        }
      }
    }
  }
}

void refill_and_drain(Attempts& attempts) {
  if (attempts.length() < 2) return;
  const Clues clues(attempts);
  const SubjectSpec& subject = attempts.subject();
  for (const Fill& fill : fills_for(attempts, clues, kFillsForAKeptEnding)) {
    for (const std::size_t count : telling_counts(fill, clues)) {
      for (std::size_t index = 0; index < subject.operations.size() && count < attempts.length(); ++index) {
        const Operation& operation = subject.operations[index];
        if (operation.growth != Growth::frees_one) continue;
        Step freeing = plain_step(subject, index);
        freeing.noise = clues.failing.noise;
        for (const bool is_newest_first : {false, true})
          attempts.improves(drained({fill.steps.data(), count}, freeing, subject, is_newest_first));
      }
    }
  }
}

void regrow_ending(Attempts& attempts, Effort effort) {
  if (attempts.length() < 2) return;
  const Clues clues(attempts);
  const Steps own = attempts.best().steps;
  const std::vector<Fill> fills = fills_for(attempts, clues, kMostFills);
  if (attempts.length() < own.size()) return;

  std::vector<Family> families;
  for (std::size_t rank = 0; rank < fills.size(); ++rank)
    add_families(families, fills[rank], rank + 1, clues);
  // The trace's own beginning, where its last few steps may be done in fewer. After nothing but allocations,
  // the fills have that covered.
  for (const Outline& outline : kOutlines) {
    const bool is_fill = own.size() > kShortTrace && own.size() <= clues.allocations + 1 + outline.others / 2;
    if (effort == Effort::quick || outline.allocations != 0 || outline.others >= own.size() || is_fill)
      continue;
    families.push_back({std::span(own).first(own.size() - outline.others - 1), outline, nullptr, kNoSlot,
                        outline.breadth * (own.size() + 64) * 8});
  }
  std::stable_sort(families.begin(), families.end(),
                   [](const Family& left, const Family& right) { return left.rank < right.rank; });

  for (const Family& family : families) {
    if (family.beginning.size() + family.outline.allocations + family.outline.others >= own.size() ||
        (effort == Effort::quick && family.outline.breadth > kWidestQuickOutline))
      continue;
    Steps trace(family.beginning.begin(), family.beginning.end());
    if (attempts.is_spent() || try_endings(attempts, trace, endings_for(attempts.subject(), clues, family)))
      return;
  }
}

}  // namespace listcheck::detail
