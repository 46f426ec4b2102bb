#include "models/draft.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "models/own_code.hpp"

namespace listcheck {

Lists::Nodes& Lists::operator[](int list) { return draft_.list(list); }

const Lists::Nodes& Lists::operator[](int list) const { return draft_.list(list); }

int Lists::list_of(Node node) const { return draft_.list_of(node); }

Lists::Nodes::iterator Lists::find(Node node) {
  Nodes& nodes = (*this)[list_of(node)];
  return std::find(nodes.begin(), nodes.end(), node);
}

Lists::Nodes::const_iterator Lists::find(Node node) const { return const_cast<Lists*>(this)->find(node); }

Lists::Node Lists::make(std::uint64_t value) {
  const detail::SubjectSpec& subject = draft_.subject_;
  if (subject.free == detail::FreeKind::caller)
    throw std::logic_error("make() is for nodes that the subject allocates; take a_new_node instead");
  if (subject.model != detail::ModelKind::lists || !subject.shows_order())
    throw std::logic_error("make() needs lists with head and next, or entry, to show the new nodes");
  return draft_.make(value);
}

void* Lists::state_bytes(std::size_t size, bool& is_new) {
  const std::size_t words = (size + sizeof(detail::Word) - 1) / sizeof(detail::Word);
  is_new = draft_.state_.empty();
  if (!is_new && draft_.state_.size() != words) throw std::logic_error("state() is asked for as two types");
  draft_.state_.resize(words);
  return draft_.state_.data();
}

namespace detail {

Lists::Node node_argument(Lists& model, Word slot) {
  return slot == kNoSlot ? Lists::Node{} : Draft::of(model).node_in(static_cast<Slot>(slot));
}

Lists::Node new_node_argument(Lists& model, Word slot, Word value) {
  Lists::Node node = slot == kNoSlot ? Draft::of(model).make(value) : node_argument(model, slot);
  node.value = value;
  return node;
}

void copy_contents(const Lists& model, Values& values) {
  for (const Lists::Node node : model[0]) values.push_back(node.value);
}

void copy_contents(const Lists& model, Entries& entries) {
  const Pool& pool = Draft::of(model).model_.pool();
  for (std::uint32_t index = 0; index < pool.live(); ++index)
    entries.emplace(pool[pool.live_node(index)].key, pool[pool.live_node(index)].value);
}

void assign_contents(Lists& model, const Values& values) {
  Lists::Nodes& nodes = model[0];
  while (nodes.size() < values.size()) nodes.push_back(Draft::of(model).make(0));
  nodes.resize(values.size());
  for (std::size_t place = 0; place < values.size(); ++place) nodes[place].value = values[place];
}

void assign_contents(Lists& model, const Entries& entries) {
  Draft& draft = Draft::of(model);
  for (std::uint32_t bucket = 0; bucket < draft.subject_.lists; ++bucket) {
    if (draft.model_.list(bucket).empty()) continue;
    Lists::Nodes& nodes = draft.list(static_cast<int>(bucket));
    std::erase_if(nodes, [&](Lists::Node node) { return !entries.contains(node.key); });
    for (Lists::Node& node : nodes) node.value = entries.at(node.key);
  }
  for (const auto& [key, value] : entries) {
    if (draft.model_.find_key(0, key) == kNoSlot) draft.list(0).emplace_back(draft.make(value)).key = key;
  }
}

Draft::Draft(const SubjectSpec& subject, Model& model)
    : subject_(subject), model_(model), lists_(subject.lists), is_copied_(subject.lists) {}

Slot Draft::slot_of(Node node) const {
  if (is_unplaced(node)) {
    const Word index = node.identity_ - kFirstNewIdentity;
    return index < made_.size() ? made_[index] : kNoSlot;
  }
  return node && node.identity_ <= subject_.capacity ? static_cast<Slot>(node.identity_ - 1) : kNoSlot;
}

Lists::Node Draft::node_in(Slot slot) const {
  Node node;
  node.value = model_.pool()[slot].value;
  node.key = model_.pool()[slot].key;
  node.identity_ = slot + 1;
  return node;
}

Lists::Node Draft::make(Word value) {
  if (made_.size() == kMostNodesPerStep)
    throw std::length_error(fmt::format("one operation may make at most {} nodes", kMostNodesPerStep));
  Node node;
  node.value = value;
  node.identity_ = kFirstNewIdentity + made_.size();
  made_.push_back(kNoSlot);
  return node;
}

Lists::Nodes& Draft::list(int index) {
  const auto list = static_cast<std::uint32_t>(index);
  if (list >= subject_.lists) throw std::out_of_range(fmt::format("there is no list {}", index));
  Lists::Nodes& nodes = lists_[list];
  if (is_copied_[list]) return nodes;
  is_copied_[list] = true;
  copied_.push_back(list);
  nodes.clear();
  for (const Slot slot : model_.list(list)) nodes.push_back(node_in(slot));
  for (Slot slot = 0; subject_.model == ModelKind::pool && slot < subject_.capacity; ++slot) {
    if (model_.pool().is_live(slot)) nodes.push_back(node_in(slot));
  }
  return nodes;
}

int Draft::list_of(Node node) {
  if (const Slot slot = slot_of(node); slot != kNoSlot && model_.pool().is_live(slot))
    list(static_cast<int>(model_.list_of(slot)));
  for (const std::uint32_t list : copied_) {
    if (std::find(lists_[list].begin(), lists_[list].end(), node) != lists_[list].end())
      return static_cast<int>(list);
  }
  throw std::out_of_range("the node is in no list");
}

void Draft::begin() {
  for (const std::uint32_t list : copied_) is_copied_[list] = false;
  copied_.clear();
  made_.clear();
  state_ = model_.own_state();
}

bool Draft::admits(const Operation& operation, const Request& request) {
  begin();
  bool holds = false;
  run_own_code(operation, "precondition", [&] { holds = operation.precondition(view_, request); });
  return holds;
}

bool Draft::run_effect(const Operation& operation, const Request& request) {
  begin();
  run_own_code(operation, "effect", [&] { answer_ = operation.effect(view_, request); });
  check_lists(operation, request);
  // A subject that grows may allocate before it frees.
  const std::size_t reusable = subject_.stops_at_capacity() ? 0 : dropped_.size();
  return model_.pool().live() + added_ <= subject_.capacity + reusable;
}

// Also counts the new nodes, and lists those that were dropped.
void Draft::check_lists(const Operation& operation, const Request& request) {
  const auto is_supplied = [&](Slot slot) {
    return std::any_of(operation.nodes.begin(), operation.nodes.end(), [&](const Parameter& each) {
      return each.kind == ParameterKind::new_node && request[each] == slot;
    });
  };
  is_kept_.assign(subject_.capacity + made_.size(), false);
  added_ = 0;
  for (const std::uint32_t list : copied_) {
    const auto fail = [&](std::string_view what) {
      blame_own_code(operation, "effect", fmt::format("leaves in list {} {}", list, what));
    };
    for (const Node node : lists_[list]) {
      const Slot slot = slot_of(node);
      const bool is_live = slot != kNoSlot && model_.pool().is_live(slot);
      const Word made = node.identity_ - kFirstNewIdentity;
      if (!is_live && !is_supplied(slot) && made >= made_.size())
        fail(node ? "a node that is free" : "a null node; a new one comes from make() or a_new_node");
      const std::size_t index = slot != kNoSlot ? slot : subject_.capacity + made;
      if (is_kept_[index] || (is_live && !is_copied_[model_.list_of(slot)]))
        fail("a node that is there twice, or in another list too");
      if (subject_.model == ModelKind::map && (!is_live || model_.list_of(slot) != list))
        fail("a node that was not in that bucket");
      is_kept_[index] = true;
      added_ += is_live ? 0 : 1;
    }
  }
  for (const Node node : answer_.nodes) {
    if (is_unplaced(node) && !is_kept_.at(subject_.capacity + node.identity_ - kFirstNewIdentity))
      blame_own_code(operation, "effect", "answers with a new node that it leaves in no list");
  }
  dropped_.clear();
  for (std::uint32_t index = 0; index < model_.pool().live(); ++index) {
    const Slot slot = model_.pool().live_node(index);
    if (is_copied_[model_.list_of(slot)] && !is_kept_[slot]) dropped_.push_back(slot);
  }
}

void Draft::release_dropped() {
  for (const Slot slot : dropped_) model_.release(slot);
}

// Says whether each new node of the list could be told.
bool Draft::take_new(const Operation& operation, const Request& request, Chooser& chooser,
                     std::uint32_t list) {
  slots_.clear();
  for (const Node node : lists_[list]) {
    Slot slot = slot_of(node);
    if (is_unplaced(node)) {
      const bool is_answered = operation.allocates() && added_ == 1 &&
                               (answer_.nodes.empty() || answer_.nodes.front() == node) &&
                               (operation.gives == Gives::node || !subject_.shows_order());
      slot = is_answered
                 ? chooser.new_node(list, std::min<std::size_t>(slots_.size(), model_.list(list).size()))
                 : chooser.new_node_after(list, slots_);
      if (slot == kNoSlot) return false;
      made_[node.identity_ - kFirstNewIdentity] = slot;
    }
    if (!model_.pool().is_live(slot)) {
      const Word value = subject_.value_from_subject ? chooser.value_of(slot, node.value) : node.value;
      model_.take(slot, {value, subject_.has_nodes() ? 0 : node.key},
                  request.step + static_cast<NodeName>(taken_.size()) * kNextSibling);
      taken_.push_back(slot);
    }
    slots_.push_back(slot);
  }
  return true;
}

void Draft::commit_list(std::uint32_t list) {
  // A value wraps as the subject's field does.
  const Word mask = subject_.has(Field::value) ? all_ones(8 * subject_.width_of(Field::value)) : ~Word{0};
  slots_.clear();
  for (const Node node : lists_[list]) {
    const Slot slot = slot_of(node);
    if (slot == kNoSlot || !model_.pool().is_live(slot)) continue;
    slots_.push_back(slot);
    const bool is_adopted =
        subject_.value_from_subject && std::find(taken_.begin(), taken_.end(), slot) != taken_.end();
    if (!is_adopted && model_.pool()[slot].value != (node.value & mask))
      model_.set_value(slot, node.value & mask);
  }
  const Sequence& members = model_.list(list);
  const bool is_same =
      taken_.empty() && std::equal(slots_.begin(), slots_.end(), members.begin(), members.end());
  if (subject_.model != ModelKind::pool && !is_same) model_.assign(list, slots_);
}

Answer Draft::commit(const Operation& operation, const Request& request, Chooser& chooser,
                     std::vector<Slot>& visits) {
  const bool is_insertion = operation.allocates() && answer_.nodes.empty() && operation.gives == Gives::node;
  if (is_insertion && added_ != 0 && chooser.refuses()) return {.refused = true};
  taken_.clear();
  // First, since the call may have used them again for its new nodes.
  release_dropped();
  const bool are_known = std::all_of(copied_.begin(), copied_.end(), [&](std::uint32_t list) {
    return take_new(operation, request, chooser, list);
  });
  for (const std::uint32_t list : copied_) commit_list(list);

  // The state may hold copies of the new nodes.
  for (Word& word : state_) {
    if (const Word index = word - kFirstNewIdentity; index < made_.size())
      word = made_[index] == kNoSlot ? 0 : made_[index] + 1;
  }
  model_.own_state() = state_;

  if (!are_known) return {.is_new = true};
  const Slot made = taken_.empty() ? kNoSlot : taken_.front();
  visits.clear();
  for (const Node node : answer_.nodes) visits.push_back(slot_of(node));
  if (operation.gives != Gives::node) return {.made = made, .number = answer_.number};
  const Slot slot = is_insertion ? made : visits.front();
  return {.node = slot, .refused = slot == kNoSlot, .made = made};
}

}  // namespace detail
}  // namespace listcheck
