#include "search/generate/generator.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kNever = 0xFFFFFFFF;
// Long enough for a 16-bit counter to wrap.
constexpr std::uint32_t kMarathonSteps = 150'000;
// Up to here, refilling after a clear costs little.
constexpr std::uint32_t kSmallPool = 32;
constexpr std::uint32_t kNodesPerLongCase = 192;
// For each long one. Resetting a large pool is most of a brief case's cost.
constexpr std::uint32_t kMostBriefCases = 24;
// A creeping case spends about this long at each height of its pile, of which there are at most so many.
constexpr std::uint32_t kStepsPerLevel = 20;
constexpr std::uint32_t kMostLevels = 2048;
constexpr std::uint32_t kCasesPerDrill = 24;

std::uint32_t creep_of(std::uint32_t capacity) { return 1 + capacity / kMostLevels; }

enum Kind : std::uint8_t { grow, shrink, sweep, other };

Kind kind_of(const Operation& operation) {
  switch (operation.growth) {
    case Growth::allocates: return grow;
    case Growth::frees_one: return shrink;
    case Growth::frees_many: return sweep;
    default: return other;
  }
}

}  // namespace

Generator::Generator(const Checker& checker)
    : checker_(checker),
      spec_(checker.subject().spec()),
      operations_(spec_.operations.data()),
      pool_(checker.model().pool()),
      arguments_(checker, random_),
      drill_(checker),
      weights_(spec_.operations.size()) {}

std::uint32_t Generator::begin(const Plan& drawn) {
  random_ = Random(drawn.seed);
  Plan plan = drawn;
  // The larger the pool, the longer its other cases, and the more brief ones it takes to have their share.
  if (!plan.is_opening &&
      !random_.one_in(1 + std::min(spec_.capacity / kNodesPerLongCase, kMostBriefCases))) {
    plan.length = Plan::Length::brief;
    plan.course = Plan::Course::wanders;
  }
  is_grand_tour_ = plan.is_grand_tour;
  is_brief_ = plan.length == Plan::Length::brief;
  course_ = plan.course;
  pile_ = 0;
  reach_ = arguments_.begin(plan);
  phases_ = 0;
  phase_left_ = 1;
  arrival_ = kNever;
  draw_weights(plan);

  const std::uint32_t capacity = reach_;
  const std::uint32_t detour = is_grand_tour_ || random_.one_in(3) ? 0 : 1U << random_.below(4);
  const bool creeps = course_ == Plan::Course::creeps;
  const bool has_few_nodes = capacity <= kSmallPool || is_brief_ || course_ == Plan::Course::circles;
  const std::uint32_t sweeps = is_grand_tour_      ? 1
                               : creeps            ? 0
                               : has_few_nodes     ? random_.below(8)
                               : random_.one_in(3) ? 1
                                                   : 0;
  const std::uint32_t others = is_grand_tour_ ? 16 : 4U << random_.below(4);
  fill_table(tables_[kRising], {32, detour, 0, detour}, true);
  fill_table(tables_[kMixed], {24, 24, sweeps, others}, true);
  fill_table(tables_[kFalling], {detour, 32, is_grand_tour_ ? 0 : sweeps, detour}, true);
  fill_table(tables_[kAtEmpty], {48, 6, creeps ? 0U : 2U, 6}, false);

  if (plan.drill || (!plan.is_opening && plan.seed % kCasesPerDrill == 0)) return drill_.begin(plan);
  drill_.stop();
  if (creeps) return (capacity / creep_of(capacity) + 4) * (kStepsPerLevel + 2 * creep_of(capacity));
  const std::uint32_t there_and_back = 4 * capacity + 64;
  if (course_ == Plan::Course::circles) return 2 * there_and_back;
  const std::uint32_t lengths[] = {
      16 + random_.below(128), there_and_back + random_.below(2 * there_and_back),
      std::max(8 * there_and_back, 4096U), std::max(8 * there_and_back, kMarathonSteps)};
  return std::min<std::uint32_t>(
      is_grand_tour_ ? 5 * capacity + 1024 : lengths[static_cast<std::size_t>(plan.length)], kLongestTrace);
}

void Generator::draw_weights(const Plan& plan) {
  const bool has_all = plan.is_grand_tour || random_.one_in(4);
  for (std::uint32_t& weight : weights_)
    weight = has_all ? 4 : random_.one_in(3) ? 0 : 1U << random_.below(4);
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    if (operations_[index].is_left_out) weights_[index] = 0;
  }

  // Without a way to make the first node, or to free one, a case would go nowhere.
  const auto keep_one = [&](auto is_needed) {
    const auto count = static_cast<std::uint32_t>(weights_.size());
    const std::uint32_t start = random_.below(count);
    std::uint32_t spare = kNever;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t index = (start + i) % count;
      if (operations_[index].is_left_out || !is_needed(operations_[index])) continue;
      if (weights_[index] != 0) return;
      spare = index;
    }
    if (spare != kNever) weights_[spare] = 1;
  };
  keep_one([](const Operation& operation) { return operation.allocates() && !operation.names_node(); });
  keep_one([](const Operation& operation) { return kind_of(operation) == shrink; });
}

void Generator::fill_table(Table& table, Shares shares, bool can_name_nodes) {
  const auto weight_of = [&](std::size_t index) {
    return can_name_nodes || !operations_[index].names_node() ? weights_[index] : 0;
  };
  std::array<std::uint32_t, 4> totals{};
  for (std::size_t index = 0; index < weights_.size(); ++index)
    totals[kind_of(operations_[index])] += weight_of(index);
  std::array<std::uint32_t, 4> share{shares.grow, shares.shrink, shares.sweep, shares.other};
  // Where only clear or a user's own effect frees nodes, that has to do the draining.
  if (totals[shrink] == 0 && shares.shrink > shares.grow)
    share[totals[sweep] != 0 ? sweep : other] = shares.shrink;

  float whole = 0;
  for (std::size_t kind = 0; kind < share.size(); ++kind)
    whole += totals[kind] != 0 ? static_cast<float>(share[kind]) : 0;
  const bool is_even = whole == 0;
  if (is_even) whole = static_cast<float>(weights_.size());

  // A random start gives an operation with less than one entry's share its fair chance of one.
  float reach = static_cast<float>(random_.below(256)) / 256;
  std::size_t filled = 0;
  std::uint8_t last = 0;
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    const Kind kind = kind_of(operations_[index]);
    if (!is_even && weight_of(index) * share[kind] == 0) continue;
    const float part =
        is_even ? 1 : static_cast<float>(weight_of(index) * share[kind]) / static_cast<float>(totals[kind]);
    reach += part * static_cast<float>(table.size()) / whole;
    last = static_cast<std::uint8_t>(index);
    const std::size_t end = std::min(table.size(), static_cast<std::size_t>(reach));
    for (; filled < end; ++filled) table[filled] = last;
  }
  std::fill(table.begin() + static_cast<std::ptrdiff_t>(filled), table.end(), last);
}

std::uint32_t Generator::next_target() {
  const std::uint32_t capacity = reach_;
  if (is_grand_tour_) return phases_++ % 2 == 0 ? std::min(capacity, 2U) : capacity;
  const std::uint32_t few = std::min(capacity, 1 + random_.below(is_brief_ ? 8 : 4));
  const std::uint32_t targets[] = {
      capacity, capacity, capacity, 0, few, few, random_.below(capacity + 1), random_.below(capacity + 1)};
  return is_brief_ && capacity > kSmallPool ? few : targets[random_.below(8)];
}

// Works on top of the pile, clears that work away, and adds to the pile.
void Generator::next_creeping_phase() {
  const std::uint32_t capacity = reach_;
  const std::uint32_t live = pool_.live();
  if (phases_ % 3 == 1 && live <= pile_) ++phases_;
  const std::uint32_t phase = phases_++ % 3;
  if (phase == 0) pile_ = std::min(live, capacity - 1);
  arguments_.work_above(pile_, phase == 2);
  if (phase == 0) {
    arrival_ = kNever;
    low_ = pile_ + 1;
    high_ = pile_ + 2;
    phase_left_ = 8 + random_.below(16);
  } else {
    low_ = high_ = arrival_ = phase == 1 ? pile_ : std::min(live + creep_of(capacity), capacity);
    phase_left_ = 4 * creep_of(capacity) + 16;
  }
}

void Generator::next_phase() {
  if (course_ == Plan::Course::creeps) return next_creeping_phase();
  if (course_ == Plan::Course::circles) {
    low_ = 1;
    high_ = 1 + random_.below(4);
    phase_left_ = kNever;
    return;
  }
  const std::uint32_t capacity = reach_;
  const bool is_allocator = spec_.model == ModelKind::allocator;
  if (arrival_ == kNever) {
    low_ = high_ = arrival_ = target_ = next_target();
    // `requires`, or a shortage of keys, can put the target out of reach.
    phase_left_ = 4 * std::max(pool_.live(), target_) + 32;
    // So can an allocator's own bytes, which nothing describes.
    if (is_allocator && target_ > pool_.live()) phase_left_ = 2 * (target_ - pool_.live()) + 8;
    if (pool_.live() != target_) return;
  }
  if (is_allocator && pool_.live() < target_ && checker_.outcome().failed)
    reach_ = std::min(reach_, pool_.live() + 4);
  const std::uint32_t slack = is_grand_tour_ ? 2 : 1U << random_.below(4);
  arrival_ = kNever;
  low_ = pool_.live() - std::min(pool_.live(), slack);
  high_ = pool_.live() + slack;
  phase_left_ = is_grand_tour_ ? 200 : 2 + random_.below(random_.one_in(2) ? 16 : 2 * capacity + 32);
}

}  // namespace listcheck::detail
