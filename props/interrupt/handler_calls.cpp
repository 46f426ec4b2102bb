#include "props/interrupt/handler_calls.hpp"

#include "props/call.hpp"

namespace listcheck::detail {
namespace {

// Up to these, a handler tries them all.
constexpr std::uint32_t kFewLists = 3;
constexpr std::uint32_t kFewNodes = 6;
constexpr Word kMostKeysTried = 1 << 10;

template <class T>
void include(std::vector<T>& items, std::type_identity_t<T> item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

bool stands_alike(Slot slot, const Model& one, const Model& other) {
  return one.pool().is_live(slot) == other.pool().is_live(slot) && one.list_of(slot) == other.list_of(slot);
}

bool names(const Operation& operation, const Request& request, Slot slot) {
  return std::any_of(operation.nodes.begin(), operation.nodes.end(),
                     [&](const Parameter& each) { return request[each] == slot; });
}

}  // namespace

HandlerCalls::HandlerCalls(Subject& subject, const NodeIndex& nodes,
                           std::span<const std::uint32_t> operations)
    : subject_(subject),
      spec_(subject.spec()),
      index_(nodes),
      operations_(operations),
      trial_(spec_),
      transition_(spec_, trial_) {}

const std::vector<HandlerCall>& HandlerCalls::during(const InvokedOperation& interrupted, Slot answer,
                                                     const Model& before, const Model& after) {
  interrupted_ = interrupted;
  before_ = &before;
  after_ = &after;
  calls_.clear();
  choose_lists();
  choose_nodes(answer);
  if (spec_.has_keys()) choose_keys();
  for (const std::uint32_t operation : operations_) {
    if (!spec_.operations[operation].is_left_out) vary(operation, {.step = kLongestTrace}, 0);
  }
  return calls_;
}

// The call's own lists, and others, which share the pool with them: one with nodes, if there is one.
void HandlerCalls::choose_lists() {
  const std::uint32_t count = spec_.lists;
  lists_.assign(1, interrupted_.call.list());
  if (interrupted_operation().takes(Variable::from)) include(lists_, interrupted_.call.from());
  const std::size_t own = lists_.size();
  for (std::uint32_t i = 1; i < count && (count <= kFewLists || lists_.size() == own); ++i) {
    const std::uint32_t list = (interrupted_.call.list() + i) % count;
    if (count <= kFewLists || before_->length(list) != 0) include(lists_, list);
  }
  if (lists_.size() == own) include(lists_, (interrupted_.call.list() + 1) % count);
}

// Those whose links or flags the call is likely to touch.
void HandlerCalls::choose_nodes(Slot answer) {
  const Pool& pool = before_->pool();
  const auto add_if_live = [&](std::uint32_t slot) {
    if (slot < pool.capacity() && pool.is_live(slot)) include(nodes_, slot);
  };
  nodes_.clear();
  if (pool.live() <= kFewNodes) {
    for (std::uint32_t index = 0; index < pool.live(); ++index) nodes_.push_back(pool.live_node(index));
    return std::sort(nodes_.begin(), nodes_.end());
  }
  if (spec_.model == ModelKind::pool) {
    for (std::uint32_t slot = 0; nodes_.empty(); ++slot) add_if_live(slot);
    for (std::uint32_t slot = pool.capacity() - 1; nodes_.size() == 1; --slot) add_if_live(slot);
  } else {
    for (const std::uint32_t list : lists_) choose_nodes_of(list, answer);
  }
  // Flags may be packed, several slots to a byte.
  if (answer != kNoSlot) add_if_live(answer ^ 1U);
}

// Both ends, and the nodes around the place where the call works.
void HandlerCalls::choose_nodes_of(std::uint32_t list, Slot answer) {
  const Sequence& nodes = before_->list(list);
  const Sequence& later = after_->list(list);
  const Slot* changed = std::mismatch(nodes.begin(), nodes.end(), later.begin(), later.end()).first;
  const auto place = static_cast<std::uint32_t>(
      std::min(changed, std::find(nodes.begin(), nodes.end(), answer)) - nodes.begin());
  for (const std::uint32_t each : {place - 1, place, place + 1, 0U, nodes.size() - 1}) {
    if (each < nodes.size()) include(nodes_, nodes[each]);
  }
}

// The call's own, those of the chosen nodes, and an absent one from its bucket and from another.
void HandlerCalls::choose_keys() {
  keys_.assign(1, interrupted_.call.key());
  for (const Slot slot : nodes_) include(keys_, before_->pool()[slot].key);
  std::array<bool, 2> found{spec_.lists == 1, false};
  const Word most = all_ones(spec_.key_bits);
  for (Word i = 0; i < spec_.key_bits + kMostKeysTried && !(found[0] && found[1]); ++i) {
    const Word key =
        (interrupted_.call.key() ^ (i < spec_.key_bits ? Word{1} << i : i - spec_.key_bits + 1)) & most;
    const std::uint32_t bucket = subject_.bucket(key);
    bool& has_one = found[bucket == interrupted_.call.list() ? 1 : 0];
    if (has_one || before_->find_key(bucket, key) != kNoSlot) continue;
    include(keys_, key);
    has_one = true;
  }
}

std::vector<Word> HandlerCalls::arguments_for(const Operation& operation, const Parameter& parameter) const {
  std::vector<Word> words;
  switch (parameter.kind) {
    case ParameterKind::list:
      if (parameter.is_home) return {kOwnList};
      return {lists_.begin(), lists_.end()};
    case ParameterKind::node:
      std::copy_if(nodes_.begin(), nodes_.end(), std::back_inserter(words),
                   [&](Slot slot) { return may_name(slot, operation); });
      break;
    case ParameterKind::new_node:
      if (const Slot slot = node_to_supply(); slot != kNoSlot) words.push_back(slot);
      break;
    case ParameterKind::value:
      // One that differs from the call's in every bit, and where values steer the operation, those that are
      // there.
      words.push_back(~interrupted_.call.value() & parameter.most);
      if (!parameter.is_compared) break;
      include(words, interrupted_.call.value());
      for (const Slot slot : nodes_) include(words, before_->pool()[slot].value);
      break;
    case ParameterKind::key: return keys_;
    case ParameterKind::position:
      for (const Word position :
           {0U, before_->pool().live() / 2, after_->pool().live() - 1, before_->pool().live()})
        include(words, std::min(position, parameter.most));
      break;
    case ParameterKind::size:
      include(words, 0);
      if (interrupted_operation().takes(ParameterKind::size)) include(words, interrupted_.request.size());
      break;
    case ParameterKind::number:
      for (const Word number : {Word{0}, std::min<Word>(parameter.most, 1), parameter.most})
        include(words, number);
  }
  return words;
}

// Every combination of arguments, from this parameter on.
void HandlerCalls::vary(std::uint32_t index, Request request, std::size_t parameter) {
  const Operation& operation = spec_.operations[index];
  if (parameter == operation.parameters.size()) return offer(index, request);
  for (const Word word : arguments_for(operation, operation.parameters[parameter])) {
    request[operation.parameters[parameter]] = word;
    vary(index, request, parameter + 1);
  }
}

// A node that the call names is the caller's until it returns, though both may insert beside it.
bool HandlerCalls::may_name(Slot slot, const Operation& operation) const {
  const bool both_insert = operation.allocates() && interrupted_operation().allocates();
  return stands_alike(slot, *before_, *after_) &&
         (both_insert || !names(interrupted_operation(), interrupted_.request, slot));
}

Slot HandlerCalls::node_to_supply() const {
  for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) {
    if (!before_->pool().is_live(slot) && !names(interrupted_operation(), interrupted_.request, slot))
      return slot;
  }
  return kNoSlot;
}

// Leaves `trial_` as that model.
bool HandlerCalls::applies(const Operation& operation, Request request, const Model& model) {
  if (&model != &trial_) trial_ = model;
  return transition_.check(operation, request) == Skip::none;
}

void HandlerCalls::offer(std::uint32_t index, Request request) {
  const Operation& operation = spec_.operations[index];
  for (const Parameter& parameter : operation.nodes) {
    if (parameter.home != kNoVariable) request[parameter.home] = before_->list_of(request.slot(parameter));
  }
  if (operation.takes(Variable::key)) request[Variable::list] = subject_.bucket(request.key());
  if (!applies(operation, request, *after_) || !applies(operation, request, *before_)) return;
  Chooser plainest(trial_);
  transition_.apply(operation, request, plainest);

  const Operation& outer = interrupted_operation();
  for (const Parameter& parameter : outer.nodes) {
    const Slot slot = interrupted_.request.slot(parameter);
    if (slot == kNoSlot) continue;
    const bool is_live = before_->pool().is_live(slot);
    // The handler might take the free node that the call wrongly names, or drop a live one.
    const bool is_at_risk = is_live ? before_->pool().full() && spec_.when_full == WhenFull::drop_any
                                    : parameter.kind == ParameterKind::node;
    if ((operation.allocates() && is_at_risk) || !stands_alike(slot, *before_, trial_) ||
        before_->name_of(slot) != trial_.name_of(slot))
      return;
  }
  // The call may have dropped a node that the handler names, and used it again.
  for (const Parameter& parameter : operation.nodes) {
    if (before_->name_of(request.slot(parameter)) != after_->name_of(request.slot(parameter))) return;
  }
  if (!applies(outer, interrupted_.request, trial_)) return;
  calls_.push_back({made_in(*before_, index, request), made_in(*after_, index, request),
                    made_in(trial_, interrupted_.call.operation, interrupted_.request)});
}

InvokedOperation HandlerCalls::made_in(const Model& model, std::uint32_t operation,
                                       const Request& request) const {
  InvokedOperation invocation{request};
  write_call(invocation.call, spec_.operations[operation], request, model, index_);
  invocation.call.operation = operation;
  invocation.call.noise = interrupted_.call.noise;
  return invocation;
}

}  // namespace listcheck::detail
