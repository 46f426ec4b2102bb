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
      spec_(checker.subject().spec()),
      random_(random),
      sizes_(checker.subject(), model_, random),
      list_count_(spec_.lists) {}

std::uint32_t ArgumentPicker::begin(const Plan& plan) {
  plan_ = plan;
  misuses_ = plan.misuses;
  aims_ = aims_for(plan.positions);
  slot_style_ = random_.below(3);

  const std::uint32_t lists = spec_.lists;
  first_list_ = random_.one_in(4) ? lists - 1 : random_.below(lists);
  pile_ = 0;
  pile_list_ = first_list_;
  adds_to_pile_ = false;
  list_span_ = plan.lists == Plan::Lists::all   ? lists
               : plan.lists == Plan::Lists::two ? std::min(lists, 2U)
                                                : 1;
  list_gap_ = plan.lists == Plan::Lists::two ? 1 + random_.below(lists - 1) : 1;

  const Word most = all_ones(spec_.value_bits);
  const std::size_t distinct = plan.values == Plan::Values::one   ? 1
                               : plan.values == Plan::Values::few ? 2 + random_.below(3)
                                                                  : values_.size();
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const bool is_edge = plan.values == Plan::Values::edges || random_.one_in(2);
    values_[i] = i >= distinct ? values_[i % distinct]
                 : is_edge     ? edge(spec_.value_bits)
                               : random_.next() & most;
    // Chance alone would never make a wide one small.
    if (spec_.value_bits > 16 && i < distinct && !is_edge) values_[i] >>= random_.below(spec_.value_bits);
  }
  value_noise_ = plan.values == Plan::Values::uniform ? most : 0;
  if (plan.values == Plan::Values::uniform) values_.fill(0);

  if (spec_.has_keys()) begin_keys(plan);
  return spec_.model == ModelKind::allocator ? sizes_.begin(plan.is_grand_tour) : spec_.capacity;
}

void ArgumentPicker::begin_keys(const Plan& plan) {
  last_key_ = key_ = random_.one_in(2) ? edge(spec_.key_bits) : random_.next() & all_ones(spec_.key_bits);
  key_stride_ = plan.keys != Plan::Keys::strided ? 1
                : random_.one_in(2)              ? spec_.lists
                                                 : Word{1} << random_.below(spec_.key_bits);
  crowded_bucket_ = checker_.probe_bucket(key_);
  if (plan.course == Plan::Course::creeps) plan_.keys = Plan::Keys::few;
  for (Word& key : few_keys_) {
    key = plan.course == Plan::Course::creeps ? key_that(true)
          : random_.one_in(2)                 ? edge(spec_.key_bits)
                                              : near(key_, spec_.key_bits);
  }
}

void ArgumentPicker::work_above(std::uint32_t pile, bool adds_to_pile) {
  const std::uint32_t lists = spec_.lists;
  pile_ = pile;
  adds_to_pile_ = adds_to_pile;
  first_list_ = adds_to_pile ? pile_list_ : (pile_list_ + 1) % lists;
  list_span_ = !adds_to_pile && lists > 2 && plan_.lists == Plan::Lists::two ? 2 : 1;
  list_gap_ = 1;
}

void ArgumentPicker::fill(Step& step, std::uint32_t index, std::uint64_t bits) {
  const Operation& operation = checker_.operation(index);
  fill_ordinary(operation, step, index, bits);
  if (is_misuse(operation, index, bits) && (model_.pool().live() != 0 || !operation.names_node()))
    misuse(step, operation);
}

// What fill leaves to this is rare.
Word ArgumentPicker::sought_argument(const Operation& operation, const Parameter& parameter, Target target) {
  switch (parameter.kind) {
    case ParameterKind::value: return target.node != kNoSlot ? sought_value(target) : fresh_value();
    case ParameterKind::key: return sought_key(target);
    case ParameterKind::number: return any_number(parameter.most);
    case ParameterKind::position: return any_position(operation);
    case ParameterKind::size: return sizes_.pick(target.named);
    default: return supplied_slot();
  }
}

// Often beside the node before, which is where relinking goes wrong.
void ArgumentPicker::name_other_nodes(Step& step, const Operation& operation, ListedNode first) {
  ListedNode last = first;
  Variable last_home = operation.nodes.front().home;
  if (last_home != kNoVariable) homes_[last_home] = first.list;
  for (const Parameter& parameter : operation.live_nodes().subspan(1)) {
    const bool ends_range = parameter.partner != kNoVariable;
    const bool is_bound = ends_range || (parameter.home == last_home && last_home != kNoVariable);
    if (spec_.model != ModelKind::pool && (is_bound || random_.one_in(2))) {
      last.slot = node_in(last.list, ends_range ? model_.place_of(last.slot) : 0, last.slot);
    } else {
      last = live_node(random_.next());
    }
    step[parameter] = model_.name_of(last.slot);
    if ((last_home = parameter.home) != kNoVariable) homes_[last_home] = last.list;
  }
}

Slot ArgumentPicker::node_in(std::uint32_t list, std::uint32_t first_place, Slot near_to) {
  const Sequence& members = model_.list(list);
  const std::uint32_t here = members.place_of(near_to), last = members.size() - 1;
  const std::uint32_t anywhere = first_place + random_.below(members.size() - first_place);
  const std::uint32_t places[] = {here - 1,    here + 1, here - 2, here + 2,
                                  first_place, last,     anywhere, anywhere};
  const std::uint32_t place = places[random_.below(8)];
  return members[place >= first_place && place <= last ? place : anywhere];
}

// For operations that name no node, but mean more when they meet one.
ArgumentPicker::Target ArgumentPicker::target_for(const Operation& operation, std::uint64_t bits) const {
  const std::uint32_t roll = bits >> 52 & 0xF;
  const std::uint32_t hits = operation.allocates() ? 1 : 11;
  if (model_.pool().live() <= pile_ || roll >= hits + 2) return {.repeats_key = roll == 15};
  return {live_node(bits).slot, roll < hits};
}

// Of two lists that must differ, the one that follows from no node gives way, and the later if both do not.
void ArgumentPicker::part_lists(Step& step, const Operation& operation) {
  for (auto parameter = operation.parameters.rbegin(); parameter != operation.parameters.rend();
       ++parameter) {
    if (parameter->kind != ParameterKind::list || parameter->partner == kNoVariable || parameter->is_home)
      continue;
    const Word other =
        step[parameter->partner] == kOwnList ? homes_[parameter->partner] : step[parameter->partner];
    if (step[*parameter] == other)
      step[*parameter] = (other + 1 + random_.below(list_count_ - 1)) % list_count_;
  }
}

Word ArgumentPicker::sought_value(Target target) {
  const Word held = model_.pool()[target.node].value;
  return (target.is_hit ? held : near(held, spec_.value_bits)) & all_ones(spec_.value_bits);
}

Word ArgumentPicker::sought_key(Target target) {
  // What a table has held may have left a trace: a tombstone, or a second copy.
  const Pool& pool = model_.pool();
  if (spec_.model == ModelKind::table && !target.is_hit && !pool.full() && random_.one_in(3)) {
    const Slot freed = pool.free_node(random_.below(std::min(pool.capacity() - pool.live(), 4U)));
    if (model_.name_of(freed) != kNullNode) return last_key_ = pool[freed].key & all_ones(spec_.key_bits);
  }
  if (target.node == kNoSlot)
    return last_key_ = target.repeats_key && !adds_to_pile_ ? last_key_ : fresh_key();
  const Word held = model_.pool()[target.node].key;
  return last_key_ = (target.is_hit ? held : near(held, spec_.key_bits)) & all_ones(spec_.key_bits);
}

// It is often a count or a position, so it leans toward those that the lists have.
Word ArgumentPicker::any_number(Word most) {
  const Word any = random_.below(most + 1);
  const Word numbers[] = {0,
                          most,
                          random_.below(4),
                          random_.below(model_.pool().live() + 2),
                          edge(std::bit_width(most | 1)),
                          any,
                          any,
                          any};
  const Word number = numbers[random_.below(8)];
  return number <= most ? number : any;
}

Word ArgumentPicker::any_position(const Operation& operation) {
  const std::uint64_t bits = random_.next();
  const Aim aim = aims_[bits >> 32 & 7];
  const std::uint32_t count = position_count(operation, model_, spec_);
  const std::uint32_t position = scaled((bits & aim.random_bits) | aim.fixed_bits, count) + aim.inward;
  return position < count ? position : 0;
}

Word ArgumentPicker::supplied_slot() {
  const Pool& pool = model_.pool();
  if (pool.full() || slot_style_ == 0) return kNoSlot;
  return pool.free_node(
      slot_style_ == 1 && !random_.one_in(8) ? 0 : random_.below(pool.capacity() - pool.live()));
}

std::uint32_t ArgumentPicker::noise() {
  if (plan_.noise != Plan::Noise::mixed) return plan_.noise == Plan::Noise::set ? 1 : 0;
  const std::uint64_t bits = random_.next();
  return static_cast<std::uint32_t>((bits & 2) == 0 ? bits & 1 : bits >> 48);
}

// In the crowded bucket or out of it, if one is soon found.
Word ArgumentPicker::key_that(bool is_crowded) {
  const Word most = all_ones(spec_.key_bits);
  const std::uint32_t lists = spec_.lists;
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
  const Word most = all_ones(spec_.key_bits);
  if (adds_to_pile_) return key_that(false);
  if (random_.one_in(32)) return edge(spec_.key_bits);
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

// Spoils a step in a way that its operation tolerates, if it can.
void ArgumentPicker::misuse(Step& step, const Operation& operation) {
  const Pool& pool = model_.pool();
  const Misuse kinds[] = {Misuse::free_node,  Misuse::wrong_list, Misuse::null,     Misuse::free_node,
                          Misuse::wrong_list, Misuse::live_node,  Misuse::live_node};
  const Misuse kind = kinds[random_.below(std::size(kinds))];
  if (!operation.survives(kind) || pool.live() == 0) return;

  const ListedNode live = live_node(random_.next());
  if (kind == Misuse::live_node) {
    step[operation.nodes.back()] = live.slot;
    set_if_taken(step, Variable::list, live.list, spec_);
    set_if_taken(step, Variable::key, pool[live.slot].key, spec_);
    if (operation.names_node())
      step[operation.nodes.front()] = model_.name_of(node_in(live.list, 0, live.slot));
    return;
  }
  const Parameter& node = operation.nodes.front();
  if (kind == Misuse::null) {
    step[node] = kNullNode;
    if (node.home != kNoVariable) step[node.home] = list(random_.next());
  } else if (kind == Misuse::wrong_list) {
    step[node] = model_.name_of(live.slot);
    step[node.home] = (live.list + 1 + random_.below(list_count_ - 1)) % list_count_;
  } else if (!pool.full()) {
    const Slot slot = pool.free_node(random_.one_in(2) ? 0 : random_.below(pool.capacity() - pool.live()));
    if (model_.name_of(slot) != kNullNode) step[node] = model_.name_of(slot);
  }
}

}  // namespace listcheck::detail
