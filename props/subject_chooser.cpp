#include "props/subject_chooser.hpp"

#include <fmt/core.h>

#include "props/answer.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {
namespace {

std::uint32_t place_in(std::span<const Slot> order, Slot slot, std::uint32_t first, std::uint32_t last) {
  const auto place = static_cast<std::uint32_t>(std::find(order.begin(), order.end(), slot) - order.begin());
  return std::clamp(place, first, last);
}

// Gives a new node a slot. One that this step freed keeps its address if it can, as the answer may name it.
Slot bind_on_heap(const Model& model, NodeIndex& nodes, Word handle) {
  const Pool& pool = model.pool();
  const auto is_just_freed = [&](std::uint32_t slot) {
    return std::ranges::any_of(model.changes(), [&](const Change& change) {
      return change.kind == Change::Kind::released && change.slot == slot;
    });
  };
  if (const Slot old = nodes.slot_of(handle); is_just_freed(old) && !pool.is_live(old)) return old;
  std::uint32_t free = pool.lowest_free();
  while (free < pool.capacity() && (pool.is_live(free) || is_just_freed(free))) ++free;
  const Slot slot = free < pool.capacity() ? static_cast<Slot>(free) : pool.lowest_free();
  nodes.bind(slot, handle);
  return slot;
}

// For trying out what dropping one node would lead to.
class TrialDrop final : public Chooser {
 public:
  TrialDrop(const Model& model, Slot dropped, std::span<const Slot> found)
      : Chooser(model), dropped_(dropped), found_(found) {}

  Slot dropped_node() override { return dropped_; }
  std::uint32_t place_of(std::uint32_t, Slot slot, std::uint32_t first, std::uint32_t last) override {
    return place_in(found_, slot, first, last);
  }

 private:
  Slot dropped_;
  std::span<const Slot> found_;
};

}  // namespace

SubjectChooser::SubjectChooser(Subject& subject, Reference& reference, Expectation& expectation,
                               Findings& findings, const LastCall& last)
    : Chooser(reference.model),
      subject_(subject),
      spec_(subject.spec()),
      reference_(reference),
      nodes_(reference.nodes),
      expectation_(expectation),
      findings_(findings),
      last_(last),
      chains_(subject, reference, ChainReader::Strangers::followed),
      checks_reuse_(spec_.reuse != Reuse::any && keeps_free_order(spec_)) {}

void SubjectChooser::report_result(Property property, const char* why) {
  findings_.add(property, std::nullopt, [&] {
    return fmt::format("it gave {}, {}",
                       nodes_.describe(last_.outcome.result, nodes_.null(last_.call.list())), why);
  });
}

// Where the finding's property is skipped, the model goes on as best it can.
Slot SubjectChooser::give_up() {
  is_lost_ = !findings_.broken().empty();
  return kNoSlot;
}

void SubjectChooser::report_refusal() {
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it refused with {} of {} nodes live{}", model_.pool().live(), spec_.capacity,
                       model_.pool().full() ? ", but should drop one" : "");
  });
}

Slot SubjectChooser::doubtful_new_node(std::uint32_t list, std::uint32_t place) {
  const Pool& pool = model_.pool();
  const Word result = last_.outcome.result;
  if (spec_.free == FreeKind::caller) {
    if (gives_node(operation()) && result != last_.call[Variable::node])
      report_result(Property::result, "not the node that it was handed");
    return last_.request.slot(Variable::node);
  }
  if (gives_node(operation())) {
    const Slot slot = nodes_.slot_of(result);
    const bool is_twice = slot != kNoSlot && pool.is_live(slot);
    if (is_twice && last_.call.live == spec_.capacity) {
      report_result(Property::capacity, "which is not the node that it should drop");
      if (give_up(); is_lost_) return kNoSlot;
    } else if (is_twice ||
               (nodes_.is_reserved(result) && (operation().has_failed || result != nodes_.null(list)))) {
      report_result(is_twice ? Property::ownership : Property::sentinel,
                    is_twice ? "which is in use" : "a reserved node");
      if (give_up(); is_lost_) return kNoSlot;
    } else if (spec_.free == FreeKind::heap) {
      return bind_on_heap(model_, nodes_, result);
    } else {
      report_result(Property::result, "but should give the new node");
    }
  }
  if (spec_.free == FreeKind::heap && !gives_node(operation()))
    return new_node_after(list, std::span<const Slot>(model_.list(list)).first(place));

  const Slot slot = recognise_new_node(subject_, reference_, list, place);
  if (slot != kNoSlot) return slot;
  // No node shows. Unless it says that it succeeded, a routine that changed nothing has refused.
  if (operation().has_failed || !model_.changes().empty() || !shows_growth(spec_) || !expectation_.is_met())
    return pool.lowest_free();
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it added no node with {} of {} nodes live", pool.live(), spec_.capacity);
  });
  return kNoSlot;
}

void SubjectChooser::check_reuse(Slot taken) {
  // A node that the same call freed is in no order yet.
  if (!model_.changes().empty()) return;
  const Slot due = reference_.free.due(taken);
  if (due == taken) return;
  findings_.add(Property::ownership, std::nullopt, [&] {
    return fmt::format("it took node {}, but for {} reuse should take node {}", nodes_.label(taken),
                       spec_.reuse == Reuse::lifo ? "lifo" : "fifo", nodes_.label(due));
  });
}

Slot SubjectChooser::new_node_after(std::uint32_t list, std::span<const Slot> before) {
  const Pool& pool = model_.pool();
  if (!spec_.shows_order()) return pool.lowest_free();
  const auto place = static_cast<std::uint32_t>(before.size());
  const Cell link = spec_.has(Field::entry) ? Cell{Field::entry, list * spec_.capacity + place}
                    : before.empty()        ? Cell{Field::head, list}
                                            : Cell{Field::next, before.back()};
  const bool is_there = link.field != Field::entry || place < subject_.read(Field::size, list);
  const Word handle = is_there ? subject_.read(link.field, link.index) : nodes_.null(list);
  const Slot slot = nodes_.slot_of(handle);
  const bool is_live = slot != kNoSlot && pool.is_live(slot);
  if (spec_.free != FreeKind::heap) {
    // Any free node will do for one that is not there: the walk then says what is.
    return slot != kNoSlot && !is_live ? slot : pool.lowest_free();
  }
  if (!is_live && handle != nodes_.null(list) && handle != 0) return bind_on_heap(model_, nodes_, handle);
  findings_.add(Property::order, link, [&] {
    return fmt::format("place {} of list {}: expected a new node, found {}", place, list,
                       nodes_.describe(handle, nodes_.null(list)));
  });
  return give_up();
}

Slot SubjectChooser::dropped_node() {
  const Pool& pool = model_.pool();
  Slot slot = gives_node(operation()) ? nodes_.slot_of(last_.outcome.result) : kNoSlot;
  if (slot != kNoSlot) return slot;
  if (spec_.free == FreeKind::heap) {
    slot = node_in_no_list();
  } else if (gives_node(operation())) {
    report_result(Property::capacity, "but with all nodes live should give the one that it dropped");
    return give_up();
  } else if (spec_.model == ModelKind::map) {
    for (std::uint32_t each = 0; each < pool.capacity(); ++each) {
      if (subject_.read(Field::key, each) == last_.request.key()) slot = each;
    }
  } else {
    slot = node_reused_in_list();
  }
  if (slot != kNoSlot) return slot;
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("with all {} nodes live it should drop one and insert another, but no node shows that",
                       pool.capacity());
  });
  return give_up();
}

Slot SubjectChooser::node_in_no_list() {
  std::vector<bool> is_reached(spec_.capacity);
  for (std::uint32_t list = 0; list < spec_.lists; ++list) {
    for (const Word handle : handles_in(subject_, nodes_, list)) {
      if (const Slot slot = nodes_.slot_of(handle); slot != kNoSlot) is_reached[slot] = true;
    }
  }
  const auto lost = std::find(is_reached.begin(), is_reached.end(), false);
  return lost == is_reached.end() ? kNoSlot : static_cast<Slot>(lost - is_reached.begin());
}

// The one whose dropping explains the list as it is now.
Slot SubjectChooser::node_reused_in_list() {
  const std::uint32_t list = last_.request.list();
  const Sequence& members = model_.list(list);
  const std::span<const Slot> found = order_of(list);
  const auto holds_another = [&](Slot slot) { return value_of(slot, 0) != model_.pool()[slot].value; };
  for (const Slot slot : found) {
    if (model_.list_of(slot) != list || (spec_.has(Field::value) && holds_another(slot))) return slot;
  }
  // It has kept its value, so only its place can tell. The likeliest are where the two lists part.
  const auto [here, there] = std::mismatch(found.begin(), found.end(), members.begin(), members.end());
  std::vector<Slot> candidates;
  if (here != found.end() && there != members.end()) candidates = {*here, *there};
  if (!found.empty()) candidates.push_back(found.back());
  candidates.insert(candidates.end(), found.begin(), found.end());
  const bool shows_value = spec_.has(Field::value) && !spec_.value_from_subject;
  for (const Slot slot : candidates) {
    if (shows_value && model_.pool()[slot].value != last_.request.value()) continue;
    Model trial = model_;
    TrialDrop drop(trial, slot, found);
    Transition(spec_, trial).apply(operation(), last_.request, drop);
    if (std::equal(found.begin(), found.end(), trial.list(list).begin(), trial.list(list).end())) return slot;
  }
  return kNoSlot;
}

Word SubjectChooser::value_of(Slot slot, Word given) {
  return spec_.has(Field::value) ? subject_.read(Field::value, slot) : given;
}

std::uint32_t SubjectChooser::place_of(std::uint32_t list, Slot slot, std::uint32_t first,
                                       std::uint32_t last) {
  if (spec_.model == ModelKind::map) return guess_place_in_bucket(subject_, reference_, list, slot);
  return place_in(order_of(list), slot, first, last);
}

std::span<const Slot> SubjectChooser::order_of(std::uint32_t list) { return chains_.list(list).nodes; }

}  // namespace listcheck::detail
