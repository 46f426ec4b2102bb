#include "props/interrupt/handler_calls.hpp"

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

Call made_in(const Model& model, Call call) {
  call.live = model.pool().live();
  call.length = model.length(call.list);
  return call;
}

}  // namespace

Request request_of(const Call& call, const NodeIndex& nodes) {
  const Word named = takes(call.action, Variable::at) ? call.at : call.node;
  const Slot node = names_node(call.action) ? nodes.slot_of(named) : kNoSlot;
  return {call.action, node, call.list, call.from, call.value, call.key};
}

HandlerCalls::HandlerCalls(Subject& subject, const NodeIndex& nodes,
                           std::span<const std::uint32_t> operations)
    : subject_(subject),
      description_(subject.description()),
      index_(nodes),
      operations_(operations),
      ahead_(description_) {}

const std::vector<HandlerCall>& HandlerCalls::during(const Call& call, Slot answer, const Model& before,
                                                     const Model& after) {
  call_ = &call;
  request_ = request_of(call, index_);
  before_ = &before;
  after_ = &after;
  calls_.clear();
  choose_lists();
  choose_nodes(answer);
  if (description_.model == ModelKind::map) choose_keys();
  for (const std::uint32_t operation : operations_) {
    if (description_.operations[operation].is_left_out) continue;
    vary({.operation = operation, .action = description_.operations[operation].action, .noise = call.noise});
  }
  return calls_;
}

// The call's own lists, and others, which share the pool with them: one with nodes, if there is one.
void HandlerCalls::choose_lists() {
  const std::uint32_t count = description_.lists;
  lists_.assign(1, call_->list);
  if (takes(call_->action, Variable::from)) include(lists_, call_->from);
  const std::size_t own = lists_.size();
  for (std::uint32_t i = 1; i < count && (count <= kFewLists || lists_.size() == own); ++i) {
    const std::uint32_t list = (call_->list + i) % count;
    if (count <= kFewLists || before_->length(list) != 0) include(lists_, list);
  }
  if (lists_.size() == own) include(lists_, (call_->list + 1) % count);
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
  if (description_.model == ModelKind::pool) {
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
  keys_.assign(1, call_->key);
  for (const Slot slot : nodes_) include(keys_, before_->pool()[slot].key);
  std::array<bool, 2> found{description_.lists == 1, false};
  const Word most = all_ones(description_.key_bits);
  for (Word i = 0; i < description_.key_bits + kMostKeysTried && !(found[0] && found[1]); ++i) {
    const Word key =
        (call_->key ^ (i < description_.key_bits ? Word{1} << i : i - description_.key_bits + 1)) & most;
    const std::uint32_t bucket = subject_.bucket(key);
    bool& has_one = found[bucket == call_->list ? 1 : 0];
    if (has_one || before_->find_key(bucket, key) != kNoSlot) continue;
    include(keys_, key);
    has_one = true;
  }
}

// One that differs from the call's in every bit, and where values steer the operation, those that are there.
void HandlerCalls::choose_values(Action action) {
  values_.assign(1, takes(action, Variable::value) ? ~call_->value & all_ones(description_.value_bits) : 0);
  if (!takes(action, Variable::value) || (allocates(action) && action != Action::insert_sorted)) return;
  include(values_, call_->value);
  for (const Slot slot : nodes_) include(values_, before_->pool()[slot].value);
}

void HandlerCalls::vary(Call call) {
  choose_values(call.action);
  for (const Word value : values_) {
    call.value = value;
    if (!names_node(call.action)) {
      vary_place(call);
      continue;
    }
    for (const Slot slot : nodes_) {
      if (!may_name(slot, call.action)) continue;
      (takes(call.action, Variable::at) ? call.at : call.node) = index_.handle(slot);
      const bool moves = takes(call.action, Variable::from);
      (moves ? call.from : call.list) = before_->list_of(slot);
      moves ? vary_place(call) : offer(call);
    }
  }
}

void HandlerCalls::vary_place(Call call) {
  if (takes(call.action, Variable::key)) {
    for (const Word key : keys_) {
      call.key = key;
      call.list = subject_.bucket(key);
      offer(call);
    }
  } else if (takes(call.action, Variable::list)) {
    for (const std::uint32_t list : lists_) {
      call.list = list;
      if (call.action != Action::splice) offer(call);
      for (std::size_t i = 0; call.action == Action::splice && i < lists_.size(); ++i) {
        call.from = lists_[i];
        if (call.from != list) offer(call);
      }
    }
  } else {
    offer(call);
  }
}

// A node that the call names is the caller's until it returns, though both may insert beside it.
bool HandlerCalls::may_name(Slot slot, Action action) const {
  const bool both_insert = takes(action, Variable::at) && takes(call_->action, Variable::at);
  return stands_alike(slot, *before_, *after_) && (slot != request_.node || both_insert);
}

bool HandlerCalls::supply_node(Call& call) const {
  const bool call_has_one = allocates(call_->action) || names_node(call_->action);
  for (std::uint32_t slot = 0; slot < description_.capacity; ++slot) {
    call.node = index_.handle(slot);
    if (!before_->pool().is_live(slot) && !(call_has_one && call.node == call_->node)) return true;
  }
  return false;
}

void HandlerCalls::offer(Call call) {
  const Request request = request_of(call, index_);
  const Pool& pool = before_->pool();
  NoWatcher nobody;
  ahead_ = *before_;
  if (allocates(call.action)) {
    const auto has_key = [&](const Model* model) {
      return call.action == Action::map_insert && model->find_key(call.list, call.key) != kNoSlot;
    };
    if (description_.duplicates == Duplicates::never_tried && (has_key(before_) || has_key(after_))) return;
    if (description_.free == FreeKind::caller && !supply_node(call)) return;
    const bool may_be_full = pool.full() || after_->pool().full();
    if (description_.stops_at_capacity() && may_be_full && !(has_key(before_) && has_key(after_))) return;
    // It might take the free node that the call wrongly names.
    if (request_.node != kNoSlot && !pool.is_live(request_.node)) return;
    if (!pool.full() && !has_key(before_))
      ahead_.allocate(request, pool.free_node(0), ahead_.place_for(request), nobody);
  } else {
    ahead_.apply(request, nobody);
  }
  if (request_.node != kNoSlot && !stands_alike(request_.node, *before_, ahead_)) return;
  calls_.push_back({made_in(*before_, call), made_in(*after_, call), made_in(ahead_, *call_)});
}

}  // namespace listcheck::detail
