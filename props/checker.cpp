#include "props/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/answer.hpp"
#include "props/checker_step.hpp"
#include "props/interrupt/interrupt_check.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMoreNames = 1024;
constexpr std::uint32_t kNamesInAShortTrace = 16 * kMoreNames;

}  // namespace

Checker::Checker(Subject& subject, Reading reading)
    : subject_(subject),
      description_(subject.description()),
      operations_(description_.operations.data()),
      reading_(reading),
      is_allocation_unusual_(description_.free >= FreeKind::caller),
      stops_at_capacity_(description_.stops_at_capacity()),
      checks_reuse_(description_.reuse != Reuse::any && keeps_free_order(description_)),
      adopts_values_(description_.value_from_subject && description_.has(Field::value)),
      has_assertions_(description_.watched.has(Property::assertion)),
      reference_(subject),
      findings_(description_.skipped),
      expectation_(subject, reference_, reading != Reading::bulk),
      walk_(subject, reference_, findings_),
      is_lean_(reading < Reading::walk && expectation_.is_bytewise() && needs_no_extras()),
      makers_(description_.capacity) {
  for (const Operation& operation : description_.operations) {
    performers_[static_cast<std::size_t>(operation.action)] = subject.performer(operation.action);
    const Stepper skip = [](Checker& checker, const Step&, std::uint32_t index) {
      checker.pass_over(index);
      return StepVerdict{.skip = Skip::left_out};
    };
    steppers_.push_back(operation.is_left_out ? skip : stepper_for(operation.action, is_lean_));
  }
  if (!description_.watched.has(Property::interrupt)) return;
  interrupts_ = std::make_unique<InterruptCheck>(dynamic_cast<Interruptible&>(subject), reference_);
  undisturbed_steppers_ = steppers_;
  std::fill(steppers_.begin(), steppers_.end(), &step_with_interrupts);
}

Checker::~Checker() = default;

bool Checker::needs_no_extras() const {
  const auto is_simple = [](const Operation& operation) {
    return !operation.has_requires &&
           (!allocates(operation.action) || (operation.has_result && operation.has_failed));
  };
  return description_.watched.empty() && !description_.order_is_free() && !stops_at_capacity_ &&
         !adopts_values_ &&
         std::all_of(description_.operations.begin(), description_.operations.end(), is_simple);
}

StepVerdict Checker::step_with_interrupts(Checker& checker, const Step& step, std::uint32_t index) {
  checker.interrupts_->before_step();
  StepVerdict verdict = checker.undisturbed_steppers_[step.operation](checker, step, index);
  if (verdict.skip != Skip::none || !verdict.broken.empty()) return verdict;
  const std::string wrong = checker.interrupts_->after_step(checker.call_, verdict.node);
  if (!wrong.empty()) checker.findings_.add(Property::interrupt, std::nullopt, [&] { return wrong; });
  verdict.broken = checker.findings_.broken();
  return verdict;
}

PropertySet Checker::start() {
  if (interrupts_) interrupts_->begin_trace(true);
  findings_.clear();
  is_lost_ = false;
  reference_.model.clear();
  std::fill(makers_.begin(), makers_.end(), kNullNode);
  outcome_ = subject_.reset();
  if (handles_version_ != subject_.handles().version) {
    handles_version_ = subject_.handles().version;
    reference_.nodes.rebuild();
    knows_start_ = false;
  }
  if (!outcome_.broken.empty() && !take_outcome()) return findings_.broken();

  if (knows_start_) expectation_.restore_start();
  if (!knows_start_ || !is_met()) learn_start();
  if (has_assertions_) check_assertions(nullptr, false);
  return findings_.broken();
}

// Takes from the subject what init is free to choose.
void Checker::learn_start() {
  reference_.reserved.clear();
  for (std::uint32_t node = 0; node < description_.reserved; ++node) {
    for (const Field field : kAllFields) {
      const std::uint32_t index = description_.capacity + node;
      if (is_node_field(field) && description_.has(field))
        reference_.reserved.push_back({field, index, subject_.read(field, index)});
    }
  }

  FreeOrder& free = reference_.free;
  free.nodes.clear();
  free.just_released.clear();
  free.takes_from_back = description_.free == FreeKind::stack;
  free.has_taken = false;
  free.null = subject_.handles().free_null.value_or(reference_.nodes.null(0));
  if (!subject_.handles().free_null && description_.free == FreeKind::list) {
    ChainReader reader(subject_, reference_);
    const Chain& chain = reader.free_nodes();
    if (chain.end == Chain::End::wild) free.null = chain.last_link;
  }

  walk_.check();
  knows_start_ = findings_.broken().empty();
  if (!knows_start_) return;
  walk_.adopt_orders();
  expectation_.rebuild();
  expectation_.save_start();
}

void Checker::adopt(const Standing& standing) {
  if (interrupts_) interrupts_->begin_trace(false);
  findings_.clear();
  is_lost_ = false;
  reference_.model = standing.model;
  makers_ = standing.makers;
  if (name_count_ < description_.capacity) make_room_for_names(description_.capacity);
  for (std::uint32_t slot = 0; slot < makers_.size(); ++slot) names_[slot] = {slot, static_cast<Slot>(slot)};
}

void Checker::move_to(const Standing& standing) {
  adopt(standing);
  reference_.free = standing.free;
  expectation_.rebuild();
  expectation_.save_start();
  knows_start_ = false;
}

void Checker::return_to(const Standing& standing) {
  adopt(standing);
  expectation_.restore_start();
}

void Checker::make_room_for_names(std::uint32_t count) {
  // Address space is cheap, but copying to fresh pages is not, and each child begins anew.
  if (count > kNamesInAShortTrace) names_.reserve(kLongestTrace + kMoreNames);
  names_.resize(name_count_ = count + kMoreNames);
}

void Checker::pass_over(std::uint32_t index) { begin_step(index); }

Skip Checker::prepare_allocation(Slot supplied) {
  const Pool& pool = model().pool();
  const bool is_present = present_ != kNoSlot;
  if (is_present && description_.duplicates == Duplicates::never_tried) return Skip::key_present;
  if (description_.free == FreeKind::caller) {
    const Slot slot = supplied == kNoSlot ? pool.lowest_free() : supplied;
    if (slot == kNoSlot || pool.is_live(slot)) return Skip::nothing_to_supply;
    call_.node = reference_.nodes.handle(slot);
  }
  return stops_at_capacity_ && !is_present && pool.full() ? Skip::at_capacity : Skip::none;
}

// Takes over what the subject found itself, and says whether its state still means anything.
bool Checker::take_outcome() {
  for (const Property property : outcome_.broken) {
    findings_.add(property, std::nullopt, [&] { return subject_.explain(property); });
  }
  return (outcome_.broken & PropertySet{Property::crash, Property::termination}).empty();
}

void Checker::report_reuse(Slot taken, Slot due) {
  findings_.add(Property::ownership, std::nullopt, [&] {
    return fmt::format("it took node {}, but for {} reuse should take node {}", reference_.nodes.label(taken),
                       description_.reuse == Reuse::lifo ? "lifo" : "fifo", reference_.nodes.label(due));
  });
}

Answer Checker::follow_duplicate(const Operation& operation) {
  const Slot slot = present_;
  Answer answer{.refused = true};
  if (description_.duplicates == Duplicates::replace) {
    reference_.model.replace_value(slot, adopts_values_ ? subject_.read(Field::value, slot) : call_.value);
    Deriver<false>(expectation_, reference_).value_changed(slot);
    answer = {slot};
  }
  check_answer(operation, answer);
  return answer;
}

Answer Checker::follow_refusal(const Operation& operation) {
  const std::uint32_t capacity = description_.capacity;
  if (!model().pool().full()) {
    findings_.add(Property::capacity, std::nullopt,
                  [&] { return fmt::format("it refused with {} of {} nodes live", live(), capacity); });
  } else if (operation.has_failed && !outcome_.failed) {
    const std::string gave =
        operation.has_result
            ? "gave " + reference_.nodes.describe(outcome_.result, reference_.nodes.null(call_.list))
            : "reported success";
    if (operation.has_result && reference_.nodes.is_reserved(outcome_.result)) {
      findings_.add(Property::sentinel, std::nullopt, [&] { return "it " + gave + ", a reserved node"; });
    }
    findings_.add(Property::capacity, std::nullopt, [&] {
      return fmt::format("it should refuse with all {} nodes live, but {}", capacity, gave);
    });
  }
  return {.refused = true};
}

// The node that a successful allocation took, or kNoSlot when the model can take none.
Slot Checker::doubtful_new_node(const Operation& operation, Slot at) {
  NodeIndex& nodes = reference_.nodes;
  const Pool& pool = model().pool();
  const auto report = [&](Property property, const char* why) {
    findings_.add(property, std::nullopt, [&] {
      return fmt::format("it gave {}, {}", nodes.describe(outcome_.result, nodes.null(call_.list)), why);
    });
  };
  if (description_.free == FreeKind::caller) {
    if (operation.has_result && outcome_.result != call_.node)
      report(Property::result, "not the node that it was handed");
    return nodes.slot_of(call_.node);
  }
  if (operation.has_result) {
    const Slot slot = nodes.slot_of(outcome_.result);
    const bool is_twice = slot != kNoSlot && pool.is_live(slot);
    if (is_twice || (nodes.is_reserved(outcome_.result) &&
                     (operation.has_failed || outcome_.result != nodes.null(call_.list)))) {
      report(is_twice ? Property::ownership : Property::sentinel,
             is_twice ? "which is in use" : "a reserved node");
      is_lost_ = !findings_.broken().empty();
      if (is_lost_) return kNoSlot;
    } else if (description_.free == FreeKind::heap) {
      nodes.bind(pool.lowest_free(), outcome_.result);
      return pool.lowest_free();
    } else {
      report(Property::result, "but should give the new node");
    }
  }

  const Request request{.action = call_.action, .node = at, .list = call_.list, .value = call_.value};
  const Slot slot = recognise_new_node(subject_, reference_, request.list, model().place_for(request));
  if (slot != kNoSlot) return slot;
  // No node shows. Unless it says that it succeeded, a routine that changed nothing has refused.
  if (operation.has_failed || !shows_growth(description_) || !expectation_.is_met())
    return pool.lowest_free();
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it added no node with {} of {} nodes live", live(), description_.capacity);
  });
  return kNoSlot;
}

void Checker::check_answer(const Operation& operation, Answer answer) {
  if (is_right_answer(operation, outcome_, answer, reference_.nodes)) return;
  findings_.add(Property::result, std::nullopt, [&] {
    return "its answer: " + wrong_answer(operation, outcome_, answer, reference_.nodes, call_.list);
  });
}

void Checker::check_map_extras(Answer answer) {
  const Action action = call_.action;
  if (description_.counts_destructions &&
      !(action == Action::map_insert && description_.duplicates == Duplicates::replace)) {
    const std::uint32_t freed = call_.live - std::min(call_.live, live());
    // Clearing may destroy its objects or leave them to their owner, but not some of each.
    const bool may_destroy = facts(action).effect == Effect::frees_many && outcome_.destroyed != 0;
    const std::uint32_t expected =
        (action == Action::map_destroy && !answer.refused) || may_destroy ? freed : 0;
    if (outcome_.destroyed != expected) {
      findings_.add(Property::ownership, std::nullopt, [&] {
        return fmt::format("objects destroyed: expected {}, found {}", expected, outcome_.destroyed);
      });
    }
  }
  if (action == Action::map_iterate) walk_.check_visits();
}

void Checker::check_slowly() {
  if (is_lost_) return walk_.check_sentinels();
  const std::size_t before = findings_.list().size();
  walk_.check();
  const bool was_refused_as_full =
      allocates(call_.action) && !call_.misuse && call_.live == description_.capacity && present_ == kNoSlot;
  if (was_refused_as_full && findings_.list().size() != before &&
      !findings_.broken().has(Property::capacity)) {
    findings_.add(Property::capacity, findings_.list()[before].cell, [&] {
      return fmt::format("with all {} nodes live it must change nothing, but {}", live(),
                         findings_.list()[before].message);
    });
  }
  if (!findings_.broken().empty()) return;
  walk_.adopt_orders();
  expectation_.rebuild();
}

void Checker::check_assertions(const Call* call, bool refused) {
  if (subject_.assertions_hold(call, refused, *this)) return;
  findings_.add(Property::assertion, std::nullopt, [&] { return subject_.explain(Property::assertion); });
}

}  // namespace listcheck::detail
