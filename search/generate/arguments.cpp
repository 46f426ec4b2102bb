#include "search/generate/arguments.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostTriesForABucket = 2048;

std::array<Aim, 8> aims_for(Plan::Positions positions) {
  constexpr Aim any{0xFFFF, 0, 0}, head{0, 0, 0}, tail{0, 0xFFFF, 0}, second{0, 0, 1},
      second_last{0, 0xFFFF, -1};
  switch (positions) {
    case Plan::Positions::anywhere: break;
    case Plan::Positions::heads: return {head, head, head, head, head, head, head, second};
    case Plan::Positions::tails: return {tail, tail, tail, tail, tail, tail, tail, second_last};
    case Plan::Positions::ends: return {head, head, head, tail, tail, tail, second, second_last};
    case Plan::Positions::mixed: return {any, any, any, any, head, tail, second, second_last};
  }
  return {any, any, any, any, any, any, any, any};
}

}  // namespace

ArgumentPicker::ArgumentPicker(const Checker& checker, Random& random)
    : checker_(checker),
      model_(checker.model()),
      description_(checker.subject().description()),
      random_(random),
      list_count_(description_.lists),
      has_extras_(description_.takes_noise || description_.free == FreeKind::caller) {}

void ArgumentPicker::begin(const Plan& plan) {
  plan_ = plan;
  misuses_ = plan.misuses;
  aims_ = aims_for(plan.positions);
  slot_style_ = random_.below(3);

  const std::uint32_t lists = description_.lists;
  first_list_ = random_.one_in(4) ? lists - 1 : random_.below(lists);
  pile_ = 0;
  pile_list_ = first_list_;
  adds_to_pile_ = false;
  list_span_ = plan.lists == Plan::Lists::all   ? lists
               : plan.lists == Plan::Lists::two ? std::min(lists, 2U)
                                                : 1;
  list_gap_ = plan.lists == Plan::Lists::two ? 1 + random_.below(lists - 1) : 1;

  const Word most = all_ones(description_.value_bits);
  const std::size_t distinct = plan.values == Plan::Values::one   ? 1
                               : plan.values == Plan::Values::few ? 2 + random_.below(3)
                                                                  : values_.size();
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const bool is_edge = plan.values == Plan::Values::edges || random_.one_in(2);
    values_[i] = i >= distinct ? values_[i % distinct]
                 : is_edge     ? edge(description_.value_bits)
                               : random_.next() & most;
  }
  value_noise_ = plan.values == Plan::Values::uniform ? most : 0;
  if (plan.values == Plan::Values::uniform) values_.fill(0);

  if (description_.model != ModelKind::map) return;
  last_key_ = key_ =
      random_.one_in(2) ? edge(description_.key_bits) : random_.next() & all_ones(description_.key_bits);
  key_stride_ = plan.keys != Plan::Keys::strided ? 1
                : random_.one_in(2)              ? description_.lists
                                                 : Word{1} << random_.below(description_.key_bits);
  crowded_bucket_ = checker_.probe_bucket(key_);
  if (plan.course == Plan::Course::creeps) plan_.keys = Plan::Keys::few;
  for (Word& key : few_keys_) {
    key = plan.course == Plan::Course::creeps ? key_that(true)
          : random_.one_in(2)                 ? edge(description_.key_bits)
                                              : near(key_, description_.key_bits);
  }
}

void ArgumentPicker::work_above(std::uint32_t pile, bool adds_to_pile) {
  const std::uint32_t lists = description_.lists;
  pile_ = pile;
  adds_to_pile_ = adds_to_pile;
  first_list_ = adds_to_pile ? pile_list_ : (pile_list_ + 1) % lists;
  list_span_ = !adds_to_pile && lists > 2 && plan_.lists == Plan::Lists::two ? 2 : 1;
  list_gap_ = 1;
}

void ArgumentPicker::fill(Step& step, const Operation& operation, std::uint64_t bits) {
  const Action action = operation.action;
  if (!names_node(action) || !tries_misuse(operation, bits) || !misuse(step, operation))
    fill_rightly(step, action, bits);
  if (has_extras_) fill_extras(step, action);
}

// In the crowded bucket or out of it, if one is soon found.
Word ArgumentPicker::key_that(bool is_crowded) {
  const Word most = all_ones(description_.key_bits);
  const std::uint32_t lists = description_.lists;
  Word key = random_.next() & most;
  // Right at once where the bucket is the key's remainder.
  if (is_crowded) key = (key - key % lists + key_ % lists) & most;
  for (std::uint32_t tries = std::min(4 * lists, kMostTriesForABucket);
       tries > 0 && (checker_.probe_bucket(key) == crowded_bucket_) != is_crowded; --tries)
    key = random_.next() & most;
  return key;
}

// Around zero, the top, or a power of two.
Word ArgumentPicker::edge(std::uint32_t bits) {
  const std::uint32_t shift = random_.one_in(2)
                                  ? std::min(8 * random_.below(bits / 8 + 1) + 7 + random_.below(2), bits - 1)
                                  : random_.below(bits);
  const Word choices[] = {0, 0, 1, ~Word{0}, ~Word{0}, ~Word{1}, Word{1} << shift, (Word{1} << shift) - 1};
  return choices[random_.below(8)] & all_ones(bits);
}

// What a compare that looks at too little would take for the same number.
Word ArgumentPicker::near(Word number, std::uint32_t bits) {
  const std::uint32_t bit = random_.below(bits);
  const Word changes[] = {Word{1} << bit, Word{random_.below(256)} << (bit & ~7U), random_.next() << bit};
  return (number ^ changes[random_.below(3)]) & all_ones(bits);
}

Word ArgumentPicker::fresh_key() {
  const Word most = all_ones(description_.key_bits);
  if (adds_to_pile_) return key_that(false);
  if (random_.one_in(32)) return edge(description_.key_bits);
  switch (plan_.keys) {
    case Plan::Keys::uniform: break;
    case Plan::Keys::counting:
    case Plan::Keys::strided: {
      // Moves on by one at each wrap, so that a large stride does not run out of keys.
      const Word next = (key_ + key_stride_) & most;
      return key_ = (next < key_ && key_stride_ != 1 ? next + 1 : next) & most;
    }
    case Plan::Keys::colliding: return key_that(true);
    case Plan::Keys::few: return few_keys_[random_.below(few_keys_.size())];
  }
  return random_.next() & most;
}

// For operations that name no node, but mean more when they meet one.
void ArgumentPicker::fill_lookup(Step& step, Action action, std::uint64_t bits) {
  const Pool& pool = model_.pool();
  const bool has_node = pool.live() > pile_;
  const Slot node = has_node ? any_live_node(bits) : kNoSlot;
  const std::uint32_t roll = bits >> 52 & 0xF;
  const std::uint32_t hits = action == Action::map_insert ? 1 : 11;
  const bool is_hit = has_node && roll < hits;
  const bool is_near_miss = has_node && roll >= hits && roll < hits + 2;

  if (takes(action, Variable::from)) {
    step.from = is_hit ? model_.list_of(node) : list(bits);
    step.list = static_cast<std::uint16_t>((step.from + 1 + random_.below(description_.lists - 1)) %
                                           description_.lists);
  } else if (takes(action, Variable::list)) {
    step.list = is_hit || is_near_miss ? model_.list_of(node) : list(bits >> 36);
  }
  if (takes(action, Variable::key)) {
    last_key_ = step.key = is_hit                         ? pool[node].key
                           : is_near_miss                 ? near(pool[node].key, description_.key_bits)
                           : roll == 15 && !adds_to_pile_ ? last_key_
                                                          : fresh_key();
  }
  if (action == Action::map_insert) {
    step.value = fresh_value();
  } else if (takes(action, Variable::value)) {
    const Word value = is_hit         ? pool[node].value
                       : is_near_miss ? near(pool[node].value, description_.value_bits)
                                      : fresh_value();
    step.value = value & all_ones(description_.value_bits);
  }
}

void ArgumentPicker::fill_extras(Step& step, Action action) {
  const std::uint64_t bits = random_.next();
  if (description_.takes_noise) {
    const std::uint32_t choices[] = {0, 1, static_cast<std::uint32_t>(bits >> 48),
                                     static_cast<std::uint32_t>(bits >> 48)};
    step.noise = choices[plan_.noise == Plan::Noise::clear ? 0
                         : plan_.noise == Plan::Noise::set ? 1
                                                           : bits >> 16 & 3];
  }
  const Pool& pool = model_.pool();
  if (description_.free == FreeKind::caller && allocates(action) && !pool.full() && slot_style_ != 0) {
    step.slot = pool.free_node(slot_style_ == 1 ? 0 : scaled(bits, pool.capacity() - pool.live()));
  }
}

bool ArgumentPicker::misuse(Step& step, const Operation& operation) {
  const Pool& pool = model_.pool();
  const Misuse kinds[] = {Misuse::free_node, Misuse::wrong_list, Misuse::null, Misuse::free_node,
                          Misuse::wrong_list};
  const Misuse kind = kinds[random_.below(5)];
  if (!operation.survives(kind)) return false;

  std::uint32_t claimed = list(random_.next());
  if (kind == Misuse::free_node) {
    if (pool.full()) return false;
    const Slot slot = pool.free_node(random_.one_in(2) ? 0 : random_.below(pool.capacity() - pool.live()));
    if (checker_.maker_of(slot) == kNullNode) return false;
    step.node = checker_.maker_of(slot);
    claimed = kOwnList;
  } else if (kind == Misuse::wrong_list) {
    if (description_.lists == 1) return false;
    const Slot slot = any_live_node(random_.next());
    step.node = checker_.maker_of(slot);
    claimed = (model_.list_of(slot) + 1 + random_.below(description_.lists - 1)) % description_.lists;
  }
  if (takes(operation.action, Variable::from)) {
    step.from = static_cast<std::uint16_t>(claimed);
    step.list = list(random_.next());
  } else if (takes(operation.action, Variable::list)) {
    step.list = static_cast<std::uint16_t>(claimed);
  }
  if (takes(operation.action, Variable::value)) step.value = fresh_value();
  return true;
}

}  // namespace listcheck::detail
