#include "props/node_layout.hpp"

#include <fmt/core.h>

#include "props/adopt.hpp"

namespace listcheck::detail {

NodeLayout::NodeLayout(const Parts& parts, Reading reading)
    : Layout(parts, reading),
      expectation_(subject_, reference_, reading),
      walk_(subject_, reference_, findings_),
      chooser_(subject_, reference_, expectation_, findings_, last_) {}

bool NodeLayout::is_plain() const {
  return !spec_.has_payload && !spec_.watched.has(Property::interrupt) && spec_.when_full <= WhenFull::grow &&
         reading_ < Reading::walk;
}

void NodeLayout::check_step(const Signature& signature, const Answer& answer) {
  Deriver<> deriver(expectation_, reference_);
  deriver.begin_step();
  for (const Change& change : model().changes()) deriver(change);
  if (!last_.call.misuse) {
    check_outcome(signature, answer);
  } else if (spec_.counts_destructions) {
    check_destructions(answer);
  }
  *is_reading_ = true;
  deriver.end_step(reading_ < Reading::walk);
  const bool is_right = (signature.frees() || !chooser_.is_lost()) && is_met();
  *is_reading_ = false;
  if (spec_.has_payload) check_payloads();
  if (!is_right) check_by_walking();
}

void NodeLayout::check_answer(Answer answer) {
  if (answer.refused && was_insertion_at_capacity()) return check_refusal_at_capacity();
  if (operation().gives == Gives::nodes)
    return check_visits(subject_, transition_.visits(), reference_.nodes, findings_);
  if (!is_right_answer(operation(), last_.outcome, answer, reference_.nodes)) report_wrong_answer(answer);
}

void NodeLayout::check_refusal_at_capacity() {
  if (!operation().has_failed || last_.outcome.failed) return;
  const NodeIndex& nodes = reference_.nodes;
  const std::string gave = gives_node(operation())
                               ? "gave " + nodes.describe(last_.outcome.result, nodes.null(last_.call.list()))
                               : "reported success";
  if (gives_node(operation()) && nodes.is_reserved(last_.outcome.result))
    findings_.add(Property::sentinel, std::nullopt, [&] { return "it " + gave + ", a reserved node"; });
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it should refuse with all {} nodes live{}, but {}", spec_.capacity,
                       spec_.when_full == WhenFull::refuse ? "" : " and none in its list to drop", gave);
  });
}

void NodeLayout::check_destructions(Answer answer) {
  const bool may_replace = spec_.duplicates == Duplicates::replace || spec_.when_full > WhenFull::grow;
  if (spec_.model != ModelKind::map || operation().effect || (operation().allocates() && may_replace)) return;
  const std::uint32_t freed = last_.call.live - std::min(last_.call.live, model().pool().live());
  // Clearing may destroy its objects or leave them to their owner, but not some of each.
  const bool may_destroy = operation().growth == Growth::frees_many && last_.outcome.destroyed != 0;
  const std::uint32_t expected = answer.destroys || may_destroy ? freed : 0;
  if (last_.outcome.destroyed == expected) return;
  findings_.add(Property::ownership, std::nullopt, [&] {
    return fmt::format("objects destroyed: expected {}, found {}", expected, last_.outcome.destroyed);
  });
}

void NodeLayout::check_by_walking() {
  if (chooser_.is_lost()) return walk_.check_sentinels();
  const std::size_t before = findings_.list().size();
  walk_.check();
  blame_capacity(before);
  if (!findings_.broken().empty()) return;
  walk_.adopt_orders();
  expectation_.rebuild();
  expectation_.doubt_unless_met();
}

// The sources come from experiments, so Walk holds them to the adapter now and then.
void NodeLayout::check_end(std::uint32_t steps) {
  constexpr std::int64_t kStepsPerWalkedNode = 128;
  FieldSources* const sources = expectation_.sources();
  if (sources == nullptr) return;
  *is_reading_ = true;
  const bool is_met = expectation_.is_met_on_audit(), is_poisoned = sources->is_any_poisoned();
  *is_reading_ = false;
  if (is_poisoned) sources->note(Doubt::misleads);
  steps_to_walk_ -= steps + 1;
  if (is_met && !is_poisoned && steps_to_walk_ > 0) return;
  steps_to_walk_ = kStepsPerWalkedNode * (spec_.capacity + spec_.lists);
  walk_.check();
  if (is_met && !findings_.broken().empty()) sources->note(Doubt::misleads);
}

// As their owner would, it fills the nodes that the step made.
void NodeLayout::check_payloads() {
  if (chooser_.is_lost()) return;
  for (const Change& change : model().changes()) {
    if (change.kind == Change::Kind::taken) subject_.fill_payload(change.slot);
  }
  if (subject_.payloads_hold(reference_)) return;
  findings_.add(Property::value, std::nullopt, [&] { return subject_.explain(Property::value); });
}

void NodeLayout::check_start(bool has_new_handles) {
  chooser_.begin_trace();
  // Where the subject makes its nodes, those that init leaves are new ones each time.
  if (has_new_handles || (adopted_ && spec_.free == FreeKind::heap)) knows_start_ = false;
  if (expectation_.heed_doubts()) knows_start_ = false;
  if (knows_start_) {
    if (adopted_) reference_.model = *adopted_;
    expectation_.restore_start();
    *is_reading_ = true;
    knows_start_ = is_met();
    *is_reading_ = false;
  }
  if (!knows_start_) learn_start();
  for (std::uint32_t index = 0; spec_.has_payload && index < model().pool().live(); ++index)
    subject_.fill_payload(model().pool().live_node(index));
}

// Takes from the subject what init is free to choose.
void NodeLayout::learn_start() {
  reference_.reserved.clear();
  for (std::uint32_t node = 0; node < spec_.reserved; ++node) {
    for (const Field field : kAllFields) {
      const std::uint32_t index = spec_.capacity + node;
      if (is_node_field(field) && spec_.has(field))
        reference_.reserved.push_back({field, index, subject_.read(field, index)});
    }
  }

  FreeOrder& free = reference_.free;
  free.nodes.clear();
  free.just_released.clear();
  free.takes_from_back = spec_.free == FreeKind::stack;
  free.has_taken = false;
  free.null = subject_.handles().free_null.value_or(reference_.nodes.null(0));
  if (spec_.start == Start::adopt) adopt_live_nodes(subject_, reference_);
  if (!subject_.handles().free_null && spec_.free == FreeKind::list) {
    ChainReader reader(subject_, reference_);
    const Chain& chain = reader.free_nodes();
    if (chain.end == Chain::End::wild) free.null = chain.last_link;
  }

  walk_.check();
  knows_start_ = findings_.broken().empty();
  if (!knows_start_) return;
  walk_.adopt_orders();
  if (spec_.start == Start::adopt) adopted_ = model();
  expectation_.rebuild();
  expectation_.doubt_unless_met();
  expectation_.save_start();
}

void NodeLayout::take_over(bool is_same_again) {
  chooser_.begin_trace();
  if (is_same_again) return expectation_.restore_start();
  expectation_.rebuild();
  expectation_.save_start();
  knows_start_ = false;
}

}  // namespace listcheck::detail
