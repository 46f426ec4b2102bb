#include "props/interrupt/interrupt_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

#include "models/trace_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostNodesShown = 8;
constexpr std::size_t kLongestKnownBeginning = 4096;

bool is_same_call(const Call& one, const Call& other) {
  return one.operation == other.operation && one.noise == other.noise &&
         std::ranges::equal(one.words, other.words);
}

bool have_same_counts(const Call& one, const Call& other) {
  return one.live == other.live && one.length == other.length;
}

}  // namespace

InterruptCheck::InterruptCheck(Interruptible& subject, const Reference& reference)
    : reference_(reference),
      stage_(subject.interrupt_stage()),
      stand_in_(stage_->stand_in()),
      spec_(stand_in_.spec()),
      before_(spec_),
      judge_(stand_in_),
      chains_(stand_in_, reference, ChainReader::Strangers::followed),
      handler_calls_(stand_in_, reference.nodes, stage_->runs()) {}

void InterruptCheck::begin_trace(bool is_after_init) { place_ = is_after_init ? 0 : kLongestKnownBeginning; }

void InterruptCheck::before_step() {
  before_ = reference_.model;
  stage_->take_state();
}

std::string InterruptCheck::after_step(const InvokedOperation& step, Slot answer) {
  const Call& call = step.call;
  const std::size_t place = place_++;
  if (place < known_beginning_.size() && is_same_call(known_beginning_[place], call)) return {};
  std::string wrong = stage_->is_handlers_own(call.operation) ? "" : try_every_point(step, answer);
  if (place < kLongestKnownBeginning) {
    known_beginning_.resize(place);
    if (wrong.empty()) known_beginning_.push_back(call);
  }
  return wrong;
}

std::string InterruptCheck::try_every_point(const InvokedOperation& step, Slot answer) {
  judge_.learn(reference_);
  blamed_ = {};
  std::string wrong;
  const Outcome undisturbed = stage_->survey(step.call, [&](InterruptPoint point) {
    if (!stage_->walks() || !wrong.empty()) return;
    wrong = spec_.has_nodes() ? walk_lists() : walk_contents();
    if (wrong.empty()) return;
    blamed_ = {.point = point, .is_walk = true};
    wrong = stage_->describe(point) + " " + wrong;
  });
  if (wrong.empty() && stage_->wrongly_ended_masked())
    wrong = "it returns with interrupts masked, and 'ends_enabled' says that it must not";
  if (wrong.empty()) wrong = try_pushes(step, undisturbed);
  if (!wrong.empty() || stage_->runs().empty()) return wrong;
  for (const HandlerCall& handler : handler_calls_.during(step, answer, before_, reference_.model)) {
    wrong = try_handler(step, handler);
    if (!wrong.empty()) break;
  }
  return wrong;
}

std::string InterruptCheck::walk_lists() {
  const bool is_map = spec_.model == ModelKind::map;
  const bool order_is_free = spec_.order_is_free();
  for (std::uint32_t list = 0; list < spec_.lists; ++list) {
    const Chain& chain = chains_.list(list);
    const auto is_as_in = [&](const Model& model) {
      const Sequence& nodes = model.list(list);
      const auto is_member = [&](Slot slot) {
        return model.pool().is_live(slot) && model.list_of(slot) == list;
      };
      return chain.nodes.size() == nodes.size() &&
             (order_is_free ? std::all_of(chain.nodes.begin(), chain.nodes.end(), is_member)
                            : std::equal(nodes.begin(), nodes.end(), chain.nodes.begin()));
    };
    if (chain.end == Chain::End::proper && (is_as_in(before_) || is_as_in(reference_.model))) continue;

    const std::string link = reference_.nodes.describe(chain.last_link, reference_.nodes.null(list));
    const std::string end = chain.end == Chain::End::proper ? ""
                            : chain.end == Chain::End::overlong
                                ? fmt::format(", with a size of {}", chain.last_link)
                            : chain.end == Chain::End::repeat ? ", and then " + link + " again"
                                                              : ", and then " + link;
    return fmt::format("walks {} {} and finds {}{}; it is {} before the call and {} after it",
                       is_map ? "bucket" : "list", list, list_text(chain.nodes), end,
                       list_text(before_.list(list)), list_text(reference_.model.list(list)));
  }
  return {};
}

std::string InterruptCheck::walk_contents() {
  const std::string if_before = judge_.misfit_of_contents(before_);
  const std::string if_after = if_before.empty() ? "" : judge_.misfit_of_contents(reference_.model);
  if (if_after.empty()) return {};
  const std::string reads = fmt::format("reads the {}", kModelNames[static_cast<std::size_t>(spec_.model)]);
  if (if_after == if_before) return fmt::format("{}, and {}", reads, if_after);
  return fmt::format("{}, which is neither as before the call ({}) nor as after it ({})", reads, if_before,
                     if_after);
}

std::string InterruptCheck::list_text(std::span<const Slot> nodes) const {
  std::vector<std::string> labels;
  for (const Slot slot : nodes.first(std::min(nodes.size(), kMostNodesShown)))
    labels.push_back(reference_.nodes.label(slot));
  if (nodes.size() > labels.size())
    labels.push_back(fmt::format("and {} more", nodes.size() - labels.size()));
  return "[" + join(labels, " ") + "]";
}

// Straight after the survey.
std::string InterruptCheck::try_pushes(const InvokedOperation& step, const Outcome& undisturbed) {
  if (stage_->exposed_points().empty()) return {};
  result_count_ = 0;
  is_new_result({&step, undisturbed}, nullptr);
  for (const InterruptPoint point : stage_->exposed_points()) {
    const Raced raced = stage_->race(step.call, point, nullptr);
    const Racer racer{&step, raced.interrupted};
    std::string wrong = raced.complaint;
    if (wrong.empty() && is_new_result(racer, nullptr)) wrong = judge_.misfit(before_, {&racer, 1});
    if (wrong.empty()) continue;
    blamed_ = {.point = point};
    return fmt::format("{} pushes the registers over something in use: {}", stage_->describe(point), wrong);
  }
  return {};
}

// Most points end just as one of the two orders really does, and need no model to judge them.
std::string InterruptCheck::try_handler(const InvokedOperation& step, const HandlerCall& handler) {
  const Call& call = step.call;
  if ((stage_->is_told_counts(call.operation) && !have_same_counts(call, handler.delayed.call)) ||
      (stage_->is_told_counts(handler.ahead.call.operation) &&
       !have_same_counts(handler.ahead.call, handler.behind.call))) {
    return {};
  }
  result_count_ = 0;
  const auto call_first = run_in_turn(step, handler.behind);
  if (!call_first) return {};
  is_new_result(call_first->front(), &call_first->back());
  const auto handler_first = run_in_turn(handler.ahead, handler.delayed);
  if (!handler_first) return {};
  is_new_result(handler_first->back(), &handler_first->front());

  for (InterruptPoint point = stage_->first_point(); point != kNoPoint; point = stage_->next_point(point)) {
    const Raced raced = stage_->race(call, point, &handler.ahead.call);
    const Racer outer{&step, raced.interrupted, raced.answer_is_lost};
    const Racer inner{&handler.ahead, raced.handler};
    std::string wrong = raced.complaint;
    if (wrong.empty() && is_new_result(outer, &inner)) wrong = misfit(outer, inner, point);
    if (wrong.empty()) continue;
    // A fault that needs no interrupt is left for a trace that shows it under its own name.
    if (!holds_in_turn(step, handler.behind) || !holds_in_turn(handler.ahead, handler.delayed)) return {};
    blamed_ = {.point = point, .handler = handler.ahead.call};
    return fmt::format("{} runs {}, and {}", stage_->describe(point), call_text(handler.ahead.call), wrong) +
           advice_on(call, handler.ahead.call);
  }
  return {};
}

// A ring that an interrupt fills need not mask, as long as the program never fills it too.
std::string InterruptCheck::advice_on(const Call& interrupted, const Call& handler) const {
  if (spec_.model != ModelKind::sequence || interrupted.operation != handler.operation) return {};
  return fmt::format(". If only the handler calls {}, name it in [interrupt] handler_only",
                     spec_.operations[handler.operation].name);
}

// Nothing if either call is not admitted, or comes to grief.
std::optional<std::array<Racer, 2>> InterruptCheck::run_in_turn(const InvokedOperation& first,
                                                                const InvokedOperation& second) {
  stage_->rewind();
  std::array<Racer, 2> order{{{&first}, {&second}}};
  for (Racer& racer : order) {
    const Call& call = racer.made->call;
    if (spec_.operations[call.operation].has_requires && !stand_in_.admits(call)) return std::nullopt;
    racer.outcome = stand_in_.apply(call);
    if (!racer.outcome.broken.empty()) return std::nullopt;
  }
  return order;
}

bool InterruptCheck::holds_in_turn(const InvokedOperation& first, const InvokedOperation& second) {
  const auto order = run_in_turn(first, second);
  return order && judge_.misfit(before_, *order).empty() && judge_.misfit_of_later_calls().empty();
}

std::string InterruptCheck::misfit(const Racer& interrupted, const Racer& handler, InterruptPoint point) {
  const std::string if_second = judge_.misfit(before_, std::array{interrupted, handler});
  std::string later = if_second.empty() ? judge_.misfit_of_later_calls() : "";
  // Without nodes, it may be the later answers alone that tell the two orders apart.
  if (if_second.empty() && (later.empty() || spec_.has_nodes())) return later;
  if (if_second.empty()) stage_->race(interrupted.made->call, point, &handler.made->call);
  const std::string if_first = judge_.misfit(before_, std::array{handler, interrupted});
  if (if_first.empty()) return judge_.misfit_of_later_calls();
  if (if_second.empty()) return later;
  if (if_first == if_second) return "the outcome fits neither order: " + if_first;
  return fmt::format(
      "the outcome fits neither order. With the handler first, {}. With the handler second, {}", if_first,
      if_second);
}

bool InterruptCheck::is_new_result(const Racer& interrupted, const Racer* handler) {
  if (results_.size() == result_count_) results_.emplace_back();
  const auto last = results_.begin() + static_cast<std::ptrdiff_t>(result_count_);
  stage_->list_changes(*last);
  for (const Racer* racer : {&interrupted, handler}) {
    if (racer == nullptr) continue;
    last->push_back(static_cast<std::uint32_t>(racer->outcome.result));
    last->push_back(racer->outcome.failed ? 1 : 0);
  }
  const bool is_new = std::find(results_.begin(), last, *last) == last;
  result_count_ += is_new ? 1 : 0;
  return is_new;
}

// "'remove list=0 node=3'", with nodes as their handles.
std::string InterruptCheck::call_text(const Call& call) const {
  const Operation& operation = spec_.operations[call.operation];
  std::string text = operation.name;
  for (const Parameter& parameter : operation.parameters) {
    const Word word = call[parameter];
    const bool is_node = parameter.kind == ParameterKind::node || parameter.kind == ParameterKind::new_node;
    text += fmt::format(" {}={}", parameter.kind == ParameterKind::new_node ? "node" : parameter.name,
                        is_node && reference_.holds_blocks() ? reference_.nodes.address_text(word)
                        : is_node ? reference_.nodes.label(reference_.nodes.slot_of(word))
                                  : spell(parameter, word - static_cast<Word>(parameter.least)));
  }
  return "'" + text + "'";
}

}  // namespace listcheck::detail
