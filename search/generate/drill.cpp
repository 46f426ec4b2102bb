#include "search/generate/drill.hpp"

#include <algorithm>
#include <utility>

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kPastAWrap = 264;
constexpr std::uint32_t kRepeatDrills = 3;  // with one node, with three, and in a full pool
constexpr std::uint32_t kFewLists = 8;      // which the other cases all reach
constexpr std::uint32_t kListsPerDrill = 32;
constexpr std::uint32_t kLongestVisit = 6;
constexpr std::uint32_t kMostStalls = 4;
constexpr std::uint32_t kNoGap = 0xFFFFFFFF;
constexpr Word kSmallSizes = 16;
constexpr Word kKeysTriedPerBucket = 64;
// Beyond this the cases that creep and circle take seconds, and so come after the drills.
constexpr std::uint32_t kLargePool = 2048;

// So that the pool suffices though nothing frees a node.
std::uint32_t lists_per_drill(const SubjectSpec& subject) {
  const auto can_free = [](const Operation& operation) {
    return operation.frees() && !operation.is_left_out;
  };
  if (std::any_of(subject.operations.begin(), subject.operations.end(), can_free)) return kListsPerDrill;
  return std::clamp(subject.capacity / 16, 1U, kListsPerDrill);
}

}  // namespace

Drill::Drill(const Checker& checker)
    : checker_(checker), model_(checker.model()), subject_(checker.subject().spec()) {
  const auto collect = [&](std::vector<std::uint16_t>& operations, auto is_wanted) {
    for (std::uint16_t index = 0; index < static_cast<std::uint16_t>(subject_.operations.size()); ++index) {
      const Operation& operation = subject_.operations[index];
      if (!operation.is_left_out && is_wanted(operation)) operations.push_back(index);
    }
  };
  collect(adders_,
          [](const Operation& operation) { return operation.allocates() && !operation.names_node(); });
  for (const Growth growth : {Growth::frees_one, Growth::frees_many})
    collect(freers_, [&](const Operation& operation) { return operation.growth == growth; });
}

std::uint32_t Drill::count_for(const SubjectSpec& subject) {
  return kRepeatDrills + (subject.lists > kFewLists ? 1 + (subject.lists - 1) / lists_per_drill(subject) : 0);
}

std::uint32_t Drill::begin(const Plan& plan) {
  random_ = Random(plan.seed);
  tasks_.clear();
  task_ = done_ = stalls_ = 0;
  gap_ = kNoGap;
  base_ = plan.drill || random_.one_in(2) ? 1 : random_.next();
  noise_ = subject_.takes_noise ? random_.below(2) : 0;
  const std::uint32_t number =
      plan.drill ? *plan.drill : random_.below(std::min(count_for(subject_), kRepeatDrills + 1));
  visits_ = number >= kRepeatDrills;

  if (visits_) {
    const std::uint32_t lists = plan.drill ? lists_per_drill(subject_) : 4;
    const std::uint32_t first = plan.drill ? (number - kRepeatDrills) * lists : random_.below(subject_.lists);
    const std::uint32_t longest = plan.drill ? 3 : 2 + random_.below(kLongestVisit - 1);
    for (std::uint32_t list = first; list < std::min(first + lists, subject_.lists); ++list)
      add_visit(list, std::min(longest, subject_.capacity));
  } else {
    const std::uint32_t nodes[kRepeatDrills] = {1, 3,
                                                plan.drill || subject_.capacity <= kLargePool ? kNoGap : 2};
    add_repeats(std::min(nodes[number], subject_.capacity), random_.below(subject_.lists));
  }
  if (!visits_ && !plan.drill && !tasks_.empty()) {
    // One repeat that stops at the wrap, which may only show in what comes next.
    const std::vector<Task> all = std::exchange(tasks_, {});
    tasks_.push_back(all[random_.below(all.size())]);
    tasks_[0].times = random_.one_in(2) ? 256 : 252 + random_.below(6);
    while (tasks_.size() < 8) {
      Task& task = tasks_.emplace_back(all[random_.below(all.size())]);
      task = {.operation = task.operation, .target = task.target, .list = task.list, .nodes = kNoGap};
    }
  }

  std::uint64_t most = tasks_.empty() ? 0 : tasks_[0].nodes;
  for (const Task& task : tasks_)
    most += task.times * (task.restores && plan.drill ? 2 * kMostStalls : 2) + kLongestVisit;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(most, kLongestTrace));
}

bool Drill::can_aim(std::uint16_t index, Target target) const {
  const Operation& operation = subject_.operations[index];
  if (operation.is_left_out) return false;
  if (operation.names_node()) return target != Target::none || operation.tolerates != Misuse::none;
  const bool seeks = operation.takes(Variable::key) || operation.takes(Variable::value);
  return seeks || target == Target::head || target == Target::newest;
}

void Drill::add_repeats(std::uint32_t nodes, std::uint32_t list) {
  const bool is_dear = nodes > kLongestVisit;  // to get back to, once many are freed
  for (std::uint16_t index = 0; index < static_cast<std::uint16_t>(subject_.operations.size()); ++index) {
    const Operation& operation = subject_.operations[index];
    if (is_dear && operation.growth == Growth::frees_many) continue;
    for (const Target target : {Target::newest, Target::none}) {
      if (!can_aim(index, target)) continue;
      const Task task{index, target, list, nodes, kPastAWrap};
      // Left to itself, it empties or fills the pool and is then refused.
      if (!(is_dear && operation.frees() && target == Target::newest)) tasks_.push_back(task);
      if (operation.takes(Variable::from) && subject_.lists > 1) tasks_.emplace_back(task).crosses = true;
      const bool succeeds =
          (target == Target::none) == (operation.allocates() && operation.takes(Variable::key));
      if (succeeds && (operation.frees() || (operation.allocates() && nodes < subject_.capacity)))
        tasks_.emplace_back(task).restores = true;
    }
  }
}

void Drill::add_visit(std::uint32_t list, std::uint32_t longest) {
  using enum Target;
  const std::pair<std::uint32_t, Target> places[] = {{0, head},         {1, head},       {longest, head},
                                                     {longest, second}, {longest, tail}, {longest, none}};
  for (const auto& [nodes, target] : places) {
    for (std::uint16_t index = 0; index < static_cast<std::uint16_t>(subject_.operations.size()); ++index) {
      const Operation& operation = subject_.operations[index];
      if (!can_aim(index, target) || (nodes == 0 && operation.names_node())) continue;
      if (operation.names_node() || !operation.takes(Variable::from))
        tasks_.push_back({index, target, list, nodes});
      if (operation.takes(Variable::from) && target == head)
        tasks_.push_back(
            {.operation = index, .target = head, .list = list, .nodes = nodes, .times = 2, .crosses = true});
    }
  }
  // Leaves the list empty.
  if (!freers_.empty()) tasks_.push_back({freers_[0], head, list, 1});
}

Step Drill::next() {
  const Task task = tasks_[task_];
  const std::uint32_t nodes = visits_ ? model_.length(task.list) : model_.pool().live();
  if (task.nodes != kNoGap && nodes != task.nodes && (done_ == 0 || task.restores)) {
    const bool adds = nodes < task.nodes;
    const std::uint32_t gap = adds ? task.nodes - nodes : nodes - task.nodes;
    stalls_ += gap >= gap_ ? 1 : 0;
    gap_ = std::min(gap, gap_);
    // What `requires` forbids, another operation may do.
    const std::vector<std::uint16_t>& means = adds ? adders_ : freers_;
    if (stalls_ < kMostStalls && !means.empty()) {
      const bool spreads = !visits_ && nodes >= kLongestVisit;
      return step_for(means[stalls_ % means.size()],
                      adds      ? Target::none
                      : visits_ ? Target::tail
                                : Target::newest,
                      (task.list + (spreads ? nodes : 0)) % subject_.lists, false);
    }
  }
  const Step step = step_for(task.operation, task.target, task.list, task.crosses);
  stalls_ = 0;
  gap_ = kNoGap;
  if (++done_ == task.times) {
    done_ = 0;
    ++task_;
  }
  return step;
}

Step Drill::step_for(std::uint16_t index, Target target, std::uint32_t list, bool crosses) {
  const Pool& pool = model_.pool();
  const std::uint32_t beside = (list + 1) % subject_.lists;
  const bool comes_back = crosses && done_ % 2 == 1;
  Slot slot = target == Target::newest && pool.live() != 0 ? pool.live_node(pool.live() - 1) : kNoSlot;
  if (const Sequence& members = model_.list(comes_back ? beside : list);
      visits_ && target != Target::none && !members.empty()) {
    const std::uint32_t last = members.size() - 1;
    slot = members[target == Target::head ? 0 : target == Target::second ? std::min(1U, last) : last];
  }
  const std::uint32_t own = slot == kNoSlot ? list : model_.list_of(slot);

  const Operation& operation = subject_.operations[index];
  Step step = plain_step(subject_, index);
  step.noise = noise_;
  const bool takes_free = slot == kNoSlot && !pool.full() && operation.survives(Misuse::free_node);
  Slot named = takes_free ? pool.free_node(0) : slot;
  // The first list is the node's own, and any other is where nodes go.
  bool has_own_list = operation.names_node() && operation.nodes.front().home != kNoVariable;
  for (const Parameter& parameter : operation.live_nodes()) {
    const bool is_first = &parameter == operation.nodes.data();
    if (!is_first && parameter.partner == kNoVariable && named != kNoSlot) named = node_after(named);
    if (named != kNoSlot) step[parameter] = model_.name_of(named);
  }
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.kind == ParameterKind::list && !parameter.is_home)
      step[parameter] = !std::exchange(has_own_list, true) || !crosses ? own : own == list ? beside : list;
    if (parameter.kind == ParameterKind::value)
      step[parameter] = (slot == kNoSlot ? base_ + pool.live() : pool[slot].value) & parameter.most;
    if (parameter.kind == ParameterKind::key)
      step[parameter] = slot == kNoSlot ? absent_key(list) : pool[slot].key & parameter.most;
    if (parameter.kind == ParameterKind::number) step[parameter] = base_ % (parameter.most + 1);
    if (parameter.kind == ParameterKind::size)
      step[parameter] = std::min(base_ % kSmallSizes, parameter.most);
    if (parameter.kind == ParameterKind::position && slot != kNoSlot) step[parameter] = model_.place_of(slot);
  }
  return step;
}

// In its list, round from the end to the start; or in the pool.
Slot Drill::node_after(Slot slot) const {
  const Pool& pool = model_.pool();
  if (pool.live() == 0) return kNoSlot;
  if (subject_.model == ModelKind::pool || !pool.is_live(slot)) return pool.live_node(0);
  const Sequence& members = model_.list(model_.list_of(slot));
  return members[(members.place_of(slot) + 1) % members.size()];
}

// The same one again once it has been removed.
Word Drill::absent_key(std::uint32_t list) {
  if (visits_) {
    if (keys_.empty()) sort_keys();
    for (const Word key : keys_[list]) {
      if (model_.find_key(list, key) == kNoSlot) return key;
    }
    if (!keys_[list].empty()) return keys_[list][0];
  }
  return (base_ + model_.pool().live() + stalls_) & all_ones(subject_.key_bits);
}

void Drill::sort_keys() {
  keys_.resize(subject_.lists);
  const Word most = all_ones(subject_.key_bits);
  std::uint32_t wanted = subject_.lists * (kLongestVisit + 1);
  // The second round is for a hash that looks at the high bits alone.
  for (const Word stride : {Word{1}, Word{0x9E3779B97F4A7C15}}) {
    for (Word count = 0; count <= std::min(most, kKeysTriedPerBucket * subject_.lists) && wanted > 0;
         ++count) {
      const Word key = count * stride & most;
      const std::uint32_t bucket = checker_.probe_bucket(key);
      if (bucket >= keys_.size() || keys_[bucket].size() > kLongestVisit) continue;
      keys_[bucket].push_back(key);
      --wanted;
    }
  }
}

std::uint64_t first_drill_case(const SubjectSpec& subject) { return subject.capacity > kLargePool ? 1 : 3; }

Plan draw_plan(const SubjectSpec& subject, std::uint64_t seed, std::uint64_t case_index) {
  const std::uint64_t first = first_drill_case(subject), count = Drill::count_for(subject);
  if (case_index < first) return draw_plan(seed, case_index);
  if (case_index >= first + count) return draw_plan(seed, case_index - count);
  return {.seed = draw_plan(seed, case_index).seed, .drill = static_cast<std::uint32_t>(case_index - first)};
}

}  // namespace listcheck::detail
