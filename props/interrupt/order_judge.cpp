#include "props/interrupt/order_judge.hpp"

#include <fmt/core.h>

#include "models/audit.hpp"
#include "models/nouns.hpp"
#include "models/operations.hpp"
#include "props/answer.hpp"
#include "props/call.hpp"

namespace listcheck::detail {
namespace {

// Two calls take at most two nodes. More than that seem taken only when the state is broken anyway.
constexpr std::size_t kMostSeeminglyTaken = 3;

// One that needs no node or key, and says what it took.
bool can_fill_pool(const Operation& operation) {
  return !operation.is_left_out && operation.allocates() && !operation.names_node() &&
         !operation.takes(Variable::key) && operation.has_result &&
         (operation.has_failed || operation.has_requires);
}

}  // namespace

// Only the state after both calls can be read, so each choice that the first was free to make is tried in
// turn.
class OrderJudge::Choices final : public Chooser {
 public:
  Choices(OrderJudge& judge, const Model& model, std::span<const Racer> order)
      : Chooser(model), judge_(judge), order_(order) {}

  // To the next combination. Says whether there is one.
  bool advance() {
    made_.resize(asked_);
    asked_ = 0;
    while (!made_.empty() && ++made_.back().first >= made_.back().second) made_.pop_back();
    return !made_.empty();
  }

  bool refuses() override {
    return !judge_.arena_ && says() && operation().has_failed && order_.front().outcome.failed;
  }
  Slot dropped_node() override {
    if (says() && operation().has_result)
      return judge_.reference_.nodes.slot_of(order_.front().outcome.result);
    return static_cast<Slot>(choose(model_.pool().capacity()));
  }
  Slot new_node(std::uint32_t, std::uint32_t) override {
    if (!judge_.spec_.has_nodes()) return model_.pool().lowest_free();
    const std::vector<Slot> slots = judge_.possible_new_nodes(model_.pool(), order_);
    return slots.empty() ? kNoSlot : slots[choose(slots.size())];
  }
  Word value_of(Slot slot, Word) override { return judge_.subject_.read(Field::value, slot); }
  std::uint32_t place_of(std::uint32_t, Slot, std::uint32_t first, std::uint32_t last) override {
    return judge_.spec_.order_is_free() ? last : first + choose(last - first + 1);
  }
  std::span<const Slot> order_of(std::uint32_t list) override { return judge_.chains_.list(list).nodes; }
  // Where the items lay between the two calls cannot be read.
  std::uint32_t place_meant(std::uint32_t) override { return choose(model_.pool().live()); }
  std::optional<Word> address_for(Word size, Slot resized) override {
    return judge_.arena_->judge(model_, operation(), order_.front().outcome, size, resized);
  }

 private:
  const Operation& operation() const { return judge_.operation_of(order_.front()); }
  bool says() const { return !order_.front().answer_is_lost; }
  std::uint32_t choose(std::size_t count) {
    if (asked_ == made_.size()) made_.emplace_back(0, count);
    return made_[asked_++].first;
  }

  OrderJudge& judge_;
  std::span<const Racer> order_;
  std::vector<std::pair<std::uint32_t, std::size_t>> made_;  // each choice, and how many there were
  std::size_t asked_ = 0;
};

OrderJudge::OrderJudge(Subject& subject)
    : subject_(subject),
      spec_(subject.spec()),
      reference_(subject),
      findings_(spec_.skipped),
      walk_(subject, reference_, findings_),
      chains_(subject, reference_, ChainReader::Strangers::followed),
      contents_(subject) {
  reference_.nodes.rebuild();
  if (spec_.model == ModelKind::allocator) arena_.emplace(subject, reference_.nodes, findings_);
  if (!spec_.has_nodes()) auditor_.emplace(subject, Reading::bulk, Checker::Interrupts::ignored);
}

void OrderJudge::learn(const Reference& learnt) {
  reference_.reserved = learnt.reserved;
  reference_.free.null = learnt.free.null;
}

std::string OrderJudge::misfit(const Model& before, std::span<const Racer> order) {
  before_ = &before;
  keys_.clear();
  for (const Racer& racer : order) keys_.push_back(racer.made->request.key());
  return misfit_from(before, order);
}

std::string OrderJudge::misfit_from(const Model& before, std::span<const Racer> order) {
  if (order.empty()) return misfit_of_state(before);
  Model model = before;
  Choices choices(*this, model, order);
  const std::string first_wrong = misfit_of_call(model, order, choices);
  while (!first_wrong.empty() && choices.advance()) {
    model = before;
    if (misfit_of_call(model, order, choices).empty()) return {};
  }
  return first_wrong;
}

std::string OrderJudge::misfit_of_call(Model& model, std::span<const Racer> order, Choices& choices) {
  const Racer& racer = order.front();
  const Operation& operation = operation_of(racer);
  const Request& request = racer.made->request;
  const Pool& pool = model.pool();
  const bool is_insertion =
      operation.allocates() && request.misuse == Misuse::none &&
      !(operation.takes(Variable::key) && model.find_key(request.list(), request.key()) != kNoSlot);
  const bool must_refuse = pool.full() && spec_.when_full != WhenFull::drop_any &&
                           (spec_.when_full <= WhenFull::grow || model.length(request.list()) == 0);
  const bool says = operation.has_failed && !racer.answer_is_lost && !spec_.skipped.has(Property::capacity);
  if (is_insertion && says && !arena_ && racer.outcome.failed != must_refuse) {
    return fmt::format("{} {} with {} of {} {} {}", operation.name,
                       must_refuse ? "did not refuse" : "refused", pool.live(), pool.capacity(),
                       slot_nouns(spec_), spec_.has_nodes() ? "live" : "held");
  }
  // An allocator may have refused the call that was expected to free a place, or granted one that was not.
  if (arena_ && is_insertion && pool.full()) return {};

  findings_.clear();
  Answer answer = Transition(spec_, model).apply(operation, request, choices);
  if (!findings_.list().empty()) return fmt::format("in {}, {}", operation.name, first_finding());
  if (spec_.any_order && operation.gives == Gives::position) answer.number = racer.outcome.result;
  if (answer.is_new && answer.node == kNoSlot) {
    const NodeIndex& nodes = reference_.nodes;
    return fmt::format("{} gave {}{}", operation.name,
                       nodes.describe(racer.outcome.result, nodes.null(request.list())),
                       nodes.slot_of(racer.outcome.result) != kNoSlot ? ", which is in use" : "");
  }
  const bool is_judged = request.misuse == Misuse::none && !(is_insertion && answer.refused);
  const std::string wrong = is_judged ? misfit_of_answer(racer, answer) : "";
  return wrong.empty() ? misfit_from(model, order.subspan(1)) : wrong;
}

// The one that it named. Otherwise those that now seem taken, or any, which the second call then freed.
std::vector<Slot> OrderJudge::possible_new_nodes(const Pool& pool, std::span<const Racer> order) {
  std::vector<Slot> slots;
  const auto add_if_free = [&](Slot slot) {
    if (slot != kNoSlot && !pool.is_live(slot) && std::find(slots.begin(), slots.end(), slot) == slots.end())
      slots.push_back(slot);
  };
  const Racer& racer = order.front();
  const bool is_supplied = spec_.free == FreeKind::caller;
  if (is_supplied ||
      (operation_of(racer).has_result && !racer.answer_is_lost && !spec_.skipped.has(Property::result))) {
    add_if_free(
        reference_.nodes.slot_of(is_supplied ? racer.made->call[Variable::node] : racer.outcome.result));
    return slots;
  }

  std::vector<bool> seems_taken(pool.capacity(), keeps_free_order(spec_));
  if (keeps_free_order(spec_)) {
    for (const Slot slot : chains_.free_nodes().nodes) seems_taken[slot] = false;
  }
  for (std::uint32_t list = 0; spec_.shows_order() && list < spec_.lists; ++list) {
    for (const Slot slot : chains_.list(list).nodes) seems_taken[slot] = true;
  }
  for (std::uint32_t slot = 0; slot < pool.capacity() && slots.size() < kMostSeeminglyTaken; ++slot) {
    if (seems_taken[slot] || subject_.read(Field::used, slot) != 0) add_if_free(slot);
  }
  for (const Racer& each : order) add_if_free(reference_.nodes.slot_of(each.outcome.result));
  add_if_free(pool.lowest_free());
  return slots;
}

std::string OrderJudge::misfit_of_answer(const Racer& racer, Answer answer) const {
  if (racer.answer_is_lost || spec_.skipped.has(Property::result)) return {};
  const Operation& operation = operation_of(racer);
  if (is_right_answer(operation, racer.outcome, answer, reference_.nodes)) return {};
  return fmt::format(
      "the answer of {}: {}", operation.name,
      wrong_answer(operation, racer.outcome, answer, reference_.nodes, racer.made->call.list()));
}

std::string OrderJudge::misfit_of_state(const Model& model) {
  reference_.model = model;
  findings_.clear();
  if (spec_.has_nodes()) {
    walk_.check();
  } else if (arena_) {
    for (const Slot slot : model.list(0)) arena_->check_fill(model, slot, kept_bytes(model, slot));
  } else {
    contents_.check(model, findings_);
  }
  if (!findings_.list().empty()) return first_finding();
  // `ensures` speaks of one call alone, so this asks for the invariants only.
  const Call any{.operation = static_cast<std::uint32_t>(spec_.operations.size()), .misuse = true};
  if (!spec_.watched.has(Property::assertion) || subject_.assertions_hold(&any, false, reference_)) return {};
  return subject_.explain(Property::assertion);
}

std::string OrderJudge::misfit_of_contents(const Model& model) {
  findings_.clear();
  contents_.check(model, findings_);
  return first_finding();
}

// Nothing has filled what the two calls granted.
Word OrderJudge::kept_bytes(const Model& model, Slot slot) const {
  const bool is_old = before_->pool().is_live(slot) && before_->name_of(slot) == model.name_of(slot);
  return is_old ? std::min(before_->block(slot).size, model.block(slot).size) : 0;
}

std::string OrderJudge::misfit_of_later_calls() {
  return auditor_ ? misfit_of_audit() : misfit_of_free_nodes();
}

std::string OrderJudge::misfit_of_audit() {
  CheckerState state(spec_);
  Model& model = state.model = reference_.model;
  for (std::uint32_t index = 0; index < model.pool().live(); ++index) {
    const Slot slot = model.pool().live_node(index);
    if (arena_) arena_->memory().fill(model.block(slot), slot, kept_bytes(model, slot));
    model.rename(slot, adopted_name(slot));
  }
  const std::span<const Element> found = contents_.last_read();
  if (spec_.any_order && found.size() == model.pool().live()) {
    for (const Element& item : found) model.set_value(model.list(0)[item.place], item.value);
  }
  auditor_->move_to(state);

  std::uint32_t index = 0;
  const auto misfit_of = [&](const Steps& steps) -> std::string {
    for (const Step& step : steps) {
      if (!auditor_->run(step, index++).broken.empty())
        return fmt::format("in a later {}, {}", spec_.operations[step.operation].name,
                           auditor_->findings().front().message);
    }
    return {};
  };
  // Where the next one goes may be all that is wrong.
  if (const std::optional<std::uint16_t> adder = plain_allocation(spec_); adder && !spec_.has_keys()) {
    Step step = plain_step(spec_, *adder);
    if (!arena_) step[Variable::value] = all_ones(spec_.value_bits);
    if (std::string wrong = misfit_of({step, step}); !wrong.empty()) return wrong;
  }
  Random random(0);
  return misfit_of(audit_of(subject_, auditor_->model(), random, keys_));
}

// Where nothing shows the free nodes, it allocates them all to see that none is lost or doubled.
std::string OrderJudge::misfit_of_free_nodes() {
  const std::vector<Operation>& operations = spec_.operations;
  const auto filler = std::find_if(operations.begin(), operations.end(), can_fill_pool);
  const PropertySet needed{Property::capacity, Property::ownership, Property::result};
  if (spec_.free != FreeKind::unknown || filler == operations.end() || !(spec_.skipped & needed).empty())
    return {};

  Model& model = reference_.model;
  const NodeIndex& nodes = reference_.nodes;
  Call call{.operation = static_cast<std::uint32_t>(filler - operations.begin())};
  while (!model.pool().full()) {
    write_call(call, *filler, {}, model, nodes);
    if (filler->has_requires && !subject_.admits(call)) break;
    const Outcome outcome = subject_.apply(call);
    if (!outcome.broken.empty())
      return fmt::format("in a later {}, {}", filler->name, subject_.explain(outcome.broken.first()));
    if (outcome.failed)
      return fmt::format("a later {} refuses with {} of {} nodes live", filler->name, reference_.live(),
                         spec_.capacity);
    const Slot slot = nodes.slot_of(outcome.result);
    if (slot == kNoSlot || reference_.is_live(slot))
      return fmt::format("a later {} gives {}, which is not free", filler->name,
                         nodes.describe(outcome.result, nodes.null(0)));
    model.adopt(0, slot, {});
  }
  return {};
}

}  // namespace listcheck::detail
