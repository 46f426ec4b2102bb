#include "machine/starter/trials.hpp"

#include <algorithm>

#include "models/operations.hpp"

namespace listcheck::detail::starter {
namespace {

// What each further live node may add to a call: a walk, or a sort's share of its passes.
constexpr std::uint32_t kStepsPerNode = 400;

class MemoryChooser final : public Chooser {
 public:
  MemoryChooser(const Model& model, const Structure& structure, const Snapshot& memory, const Run& run)
      : Chooser(model), structure_(structure), memory_(memory), run_(run) {}

  Slot new_node(std::uint32_t list, std::uint32_t place) override {
    std::optional<Slot> slot;
    if (structure_.model == ModelKind::pool) {
      if (const auto handle = run_.left_in(structure_.new_node)) slot = structure_.slot_of(*handle);
    } else if (const auto nodes = structure_.read_list(memory_, list); nodes && place < nodes->size()) {
      slot = (*nodes)[place];
    }
    return slot && !model_.pool().is_live(*slot) ? *slot : kNoSlot;
  }
  Word value_of(Slot slot, Word) override { return structure_.value->read(memory_, slot); }

 private:
  const Structure& structure_;
  const Snapshot& memory_;
  const Run& run_;
};

// Often one at an edge, or that a node has already.
Word draw_value(const Structure& structure, const Pool& pool, bool is_compared, Random& random) {
  const bool is_wide = structure.value && structure.value->high;
  if (pool.live() != 0 && random.below(6) < (is_compared ? 4U : 1U))
    return pool[pool.live_node(random.below(pool.live()))].value;
  const std::vector<std::uint8_t>& values = structure.values;
  const Word low = values.empty()     ? random.below(0x100)
                   : random.one_in(6) ? (random.one_in(2) ? values.front() : values.back())
                                      : values[random.below(values.size())];
  return low | (is_wide ? random.below(structure.high_bytes) << 8 : 0);
}

}  // namespace

Trials::Trials(const Context& context, const Structure& structure)
    : context_(context), structure_(structure) {
  spec_.model = structure.model;
  spec_.capacity = structure.capacity;
  spec_.lists = structure.lists;
  spec_.order = structure.order;
  spec_.ties = structure.ties;
  spec_.when_full = structure.when_full;
  spec_.free = structure.caller_supplies ? FreeKind::caller : FreeKind::unknown;
  spec_.value_from_subject = structure.value && structure.value_source == ValueSource::subject;
}

State Trials::start() const {
  State state{context_.start.memory, Model(spec_)};
  go_to(state);
  return state;
}

const Operation& Trials::operation(std::string_view meaning) {
  const auto [entry, is_new] = operations_.try_emplace(meaning);
  if (is_new) entry->second = built_in_operation(std::string(meaning), row_of(spec_.model, meaning), spec_);
  return entry->second;
}

std::optional<Request> Trials::draw(std::string_view meaning, Model& model, std::span<const unsigned> lists,
                                    Random& random) {
  const Operation& drawn = operation(meaning);
  const Pool& pool = model.pool();
  Request request;
  for (const Parameter& parameter : drawn.parameters) {
    if (parameter.kind == ParameterKind::list) request[parameter] = lists[random.below(lists.size())];
    if (parameter.is_numeric())
      request[parameter] = draw_value(structure_, pool, parameter.is_compared, random);
  }
  for (const Parameter& parameter : drawn.nodes) {
    const bool is_new = parameter.kind == ParameterKind::new_node;
    const std::uint32_t count = is_new ? pool.capacity() - pool.live() : pool.live();
    if (count == 0) return std::nullopt;
    Slot slot = is_new ? pool.free_node(random.below(count)) : pool.live_node(random.below(count));
    if (parameter.home != kNoVariable) {
      const Sequence& members = model.list(model.list_of(slot));
      if (members.size() > 4 && random.one_in(2)) slot = random.one_in(2) ? members.front() : members.back();
      request[parameter.home] = model.list_of(slot);
    }
    request[parameter] = slot;
  }
  return Transition(spec_, model).check(drawn, request) == Skip::none ? std::optional(request) : std::nullopt;
}

Answer Trials::predict(std::string_view meaning, Model& model, const Request& request) {
  Chooser plainest(model);
  return Transition(spec_, model).apply(operation(meaning), request, plainest);
}

Trial Trials::run(const BoundRoutine& routine, Model& model, const Request& request, std::uint64_t noise) {
  const Operation& done = operation(routine.meaning);
  // What an earlier call left in a variable must not pass for this one's argument.
  std::vector<Setting> settings;
  for (const Input& input : structure_.inserter.binding.inputs) {
    if (input.port.low.kind == Place::Kind::memory && input.variable == Variable::list && noise != 0) {
      const Binding stale{{input}};
      Arguments other;
      other[Variable::list] = noise % structure_.lists;
      settings = stale.settings(other);
    }
  }
  for (const Setting& setting : routine.binding.settings(request)) settings.push_back(setting);
  if (const auto& value = structure_.value;
      value && done.allocates() && structure_.value_source == ValueSource::caller) {
    settings.push_back({{Place::Kind::memory, value->low.at(request.slot(Variable::node))},
                        static_cast<std::uint8_t>(request.value())});
  }
  Testbed& testbed = context_.testbed;
  const std::uint32_t live = model.pool().live();
  const std::uint32_t per_node = kStepsPerNode * (routine.meaning == "sort" ? 1 + live / 4 : 1);
  Trial trial{testbed.call(routine.routine->entry, settings, noise, context_.most_steps() + live * per_node)};
  if (!trial.run.returned()) return trial;
  MemoryChooser chooser(model, structure_, testbed.memory(), trial.run);
  trial.answer = Transition(spec_, model).apply(done, request, chooser);
  const bool has_node = !trial.answer.is_new || trial.answer.node != kNoSlot;
  const bool took_its_own =
      !done.allocates() || !structure_.caller_supplies || trial.answer.node == request.slot(Variable::node);
  trial.behaved = has_node && took_its_own && shows(model);
  return trial;
}

Trial Trials::insert(Model& model, unsigned list, std::optional<Word> value) {
  // Neither 0 nor $FF, which may mark a node as free.
  constexpr Word kPlainValue = 1;
  Request request;
  request[Variable::list] = list;
  request[Variable::value] = value.value_or(kPlainValue);
  request[Variable::node] = structure_.caller_supplies ? model.pool().lowest_free() : 0;
  return run(structure_.inserter, model, request, 0);
}

bool Trials::shows(const Model& model) const {
  if (structure_.model == ModelKind::pool) return true;
  const Snapshot& memory = context_.testbed.memory();
  for (unsigned list = 0; list < structure_.lists; ++list) {
    const auto nodes = structure_.read_list(memory, list);
    const Sequence& members = model.list(list);
    if (!nodes || !std::equal(nodes->begin(), nodes->end(), members.begin(), members.end())) return false;
    if (!structure_.value) continue;
    for (const Slot slot : members) {
      if (structure_.value->read(memory, slot) != model.pool()[slot].value) return false;
    }
  }
  return true;
}

ListVariables::ListVariables(const Context& context, const Structure& structure,
                             std::span<const unsigned> lists) {
  Trials trials(context, structure);
  for (const unsigned list : lists) {
    State state = trials.start();
    for (int i = 0; i < 2; ++i) {
      for (const Access& access : trials.insert(state.model, list).run.accesses) {
        std::optional<unsigned>& owner = owners_.try_emplace(access.address, list).first->second;
        if (owner != list) owner.reset();
      }
    }
  }
}

int ListVariables::affinity(const Run& run, const Operation& operation, const Request& request) const {
  int sum = 0;
  for (const Access& access : run.accesses) {
    const auto found = owners_.find(access.address);
    if (found == owners_.end() || !found->second) continue;
    const unsigned owner = *found->second;
    sum += owner == request.list() || (operation.takes(Variable::from) && owner == request.from()) ? 1 : -1;
  }
  return sum;
}

}  // namespace listcheck::detail::starter
