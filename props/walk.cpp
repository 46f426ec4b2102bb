#include "props/walk.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "props/number_text.hpp"

namespace listcheck::detail {
namespace {

// Whether `found`, within `ones`, is what a narrower signed type makes of `number`.
bool is_sign_extended(Word found, Word ones, Word number) {
  const auto bits = static_cast<std::uint32_t>(std::bit_width(number));
  return bits != 0 && bits % 8 == 0 && found == (number | (ones & ~all_ones(bits)));
}

// Where the links from a lost node lead into the free list, which then skips it there. If they never do, the
// list ends too soon, and this is its length. A native subject's lost nodes may be poisoned.
std::size_t place_joined_by(Slot lost, const Chain& chain, Subject& subject, const NodeIndex& nodes) {
  const SubjectSpec& spec = subject.spec();
  std::vector<std::size_t> places(spec.capacity, chain.nodes.size());
  for (std::size_t place = 0; place < chain.nodes.size(); ++place) places[chain.nodes[place]] = place;
  for (std::uint32_t steps = 0; !spec.native && steps < spec.capacity; ++steps) {
    const Word link = subject.read(spec.free_link(), lost);
    lost = nodes.slot_of(link);
    // A link that was never written reads as 0, and is no evidence.
    if (link == 0 || lost >= spec.capacity) break;
    if (places[lost] != chain.nodes.size()) return places[lost];
  }
  return chain.nodes.size();
}

}  // namespace

Walk::Walk(Subject& subject, Reference& reference, Findings& findings)
    : subject_(subject),
      spec_(subject.spec()),
      reference_(reference),
      model_(reference.model),
      nodes_(reference.nodes),
      findings_(findings),
      chains_(subject, reference) {}

void Walk::check() {
  times_reached_.assign(spec_.capacity, 0);
  check_sentinels();
  if (spec_.model != ModelKind::pool) {
    for (std::uint32_t list = 0; list < spec_.lists; ++list) check_list(list);
  }
  if (keeps_free_order(spec_)) check_free_nodes();
  check_nodes();
  expect_number(Property::count, {Field::live_count, 0}, model_.pool().live());
}

void Walk::check_sentinels() {
  for (const Reference::ReservedCell& reserved : reference_.reserved) {
    const Word found = subject_.read(reserved.field, reserved.index);
    if (found == reserved.held) continue;
    const Cell cell{reserved.field, reserved.index};
    findings_.add(Property::sentinel, cell,
                  [&] {
                    return fmt::format("{} changed from {} to {}", name(cell),
                                       number_text(spec_, cell.field, reserved.held),
                                       number_text(spec_, cell.field, found));
                  },
                  {&reserved.held, 1});
  }
}

void Walk::adopt_orders() {
  if (spec_.order_is_free()) {
    for (std::uint32_t list = 0; spec_.model != ModelKind::pool && list < spec_.lists; ++list) {
      const Chain& chain = chains_.list(list);
      if (has_right_members(list, chain)) reference_.model.assign(list, chain.nodes);
    }
  }
  if (keeps_free_order(spec_)) reference_.free.nodes.assign(chains_.free_nodes().nodes);
}

void Walk::check_list(std::uint32_t list) {
  const Chain& chain = chains_.list(list);
  const Word null = nodes_.null(list);
  const bool right_members = has_right_members(list, chain);
  for (const Slot slot : chain.nodes) ++times_reached_[slot];

  check_roots(list, chain, right_members);
  if (spec_.model == ModelKind::lists) {
    check_order(list, chain);
  } else if (!right_members) {
    check_bucket(list, chain);
  }
  if (chain.end != Chain::End::proper) {
    const Word end = spec_.links == Links::ring ? handle_or(chain.nodes, 0, null) : null;
    check_end(chain, null, lost_starts(chain.nodes, model_.list(list), Field::next, end));
  }
  check_back_links(chain, Field::prev, null, spec_.links != Links::linear, Property::link_symmetry);
  expect_number(Property::count, {Field::size, list}, model_.length(list));
}

bool Walk::has_right_members(std::uint32_t list, const Chain& chain) const {
  return chain.end == Chain::End::proper && chain.nodes.size() == model_.length(list) &&
         std::all_of(chain.nodes.begin(), chain.nodes.end(),
                     [&](Slot slot) { return model_.list_of(slot) == list; });
}

void Walk::check_roots(std::uint32_t list, const Chain& chain, bool right_members) {
  const bool order_is_free = spec_.order_is_free();
  const bool shows_order = spec_.has(Field::next) || spec_.has(Field::entry);
  const bool takes_found_order = order_is_free && shows_order && right_members;
  const std::span<const Slot> members =
      takes_found_order ? std::span<const Slot>(chain.nodes) : model_.list(list);
  const Word null = nodes_.null(list);

  for (const Field root : {Field::head, Field::tail}) {
    if (!spec_.has(root) || (root == Field::tail && members.empty() && spec_.allow_stale_tail)) continue;
    if (order_is_free && !takes_found_order) {
      const Slot slot = nodes_.slot_of(subject_.read(root, list));
      if (std::find(members.begin(), members.end(), slot) != members.end()) continue;
    }
    expect_link(Property::root, {root, list},
                handle_or(members, root == Field::head ? 0 : members.size() - 1, null), null);
  }
}

void Walk::check_order(std::uint32_t list, const Chain& chain) {
  const Sequence& expected = model_.list(list);
  const auto place = static_cast<std::size_t>(
      std::mismatch(chain.nodes.begin(), chain.nodes.end(), expected.begin(), expected.end()).first -
      chain.nodes.begin());
  if (place == expected.size() && place == chain.nodes.size() && chain.end == Chain::End::proper) return;

  const Word null = nodes_.null(list);
  const bool closes_ring = spec_.links == Links::ring && place == expected.size();
  const Cell cell = chain.links[place];
  if (cell.field == Field::size || (cell.field == Field::entry && place == expected.size())) {
    expect_number(Property::order, {Field::size, list}, expected.size());
  } else {
    expect_link(Property::order, cell, handle_or(expected, closes_ring ? 0 : place, null), null);
  }
}

void Walk::check_bucket(std::uint32_t bucket, const Chain& chain) {
  const auto misplaced = std::find_if(chain.nodes.begin(), chain.nodes.end(),
                                      [&](Slot slot) { return model_.list_of(slot) != bucket; });
  const Cell cell = chain.links[static_cast<std::size_t>(misplaced - chain.nodes.begin())];
  const std::vector<Word> right = cell.field == Field::size
                                      ? std::vector<Word>{model_.length(bucket)}
                                      : lost_starts({chain.nodes.begin(), misplaced}, model_.list(bucket),
                                                    Field::next, nodes_.null(bucket));
  findings_.add(
      Property::order, cell,
      [&] {
        if (misplaced != chain.nodes.end()) {
          return fmt::format("{} is node {}, which belongs in {}", name(cell), nodes_.label(*misplaced),
                             list_name(model_.list_of(*misplaced)));
        }
        if (chain.end == Chain::End::overlong)
          return fmt::format("{} is {}, not from 0 to the capacity", name(cell),
                             number_text(spec_, cell.field, chain.last_link));
        if (chain.end != Chain::End::proper) {
          return fmt::format(
              "{} is {}, {}", name(cell), nodes_.describe(chain.last_link, nodes_.null(bucket)),
              chain.end == Chain::End::repeat ? "which makes a loop" : "which is not in the map");
        }
        const Sequence& members = model_.list(bucket);
        const Slot lost = *std::find_if(members.begin(), members.end(), [&](Slot slot) {
          return std::find(chain.nodes.begin(), chain.nodes.end(), slot) == chain.nodes.end();
        });
        return fmt::format("{} ends at {} without node {}, which has key {}", list_name(bucket), name(cell),
                           nodes_.label(lost), spell(model_.pool()[lost].key));
      },
      right);
}

// What an improper end means for the pool, beyond the list's own order.
void Walk::check_end(const Chain& chain, Word null, std::span<const Word> right) {
  const Cell cell = chain.links.back();
  const auto report = [&](Property property, const char* why) {
    findings_.add(
        property, cell,
        [&] { return fmt::format("{} is {}, {}", name(cell), nodes_.describe(chain.last_link, null), why); },
        right);
  };
  if (chain.end == Chain::End::wild && chain.last_link != null && nodes_.is_reserved(chain.last_link)) {
    report(Property::sentinel, "which must never be linked");
  } else if (chain.end == Chain::End::stranger) {
    const bool is_live = model_.pool().is_live(nodes_.slot_of(chain.last_link));
    report(Property::ownership, is_live ? "which is in use" : "which is free");
  } else if (chain.end == Chain::End::repeat) {
    report(Property::ownership, "which is there already");
  }
}

void Walk::check_back_links(const Chain& chain, Field prev, Word null, bool wraps, Property property) {
  if (!spec_.has(prev)) return;
  for (std::size_t place = 0; place < chain.nodes.size(); ++place) {
    // A ring that does not close has no last node to compare with.
    if (place == 0 && wraps && chain.end != Chain::End::proper) continue;
    const std::size_t before = place == 0 && wraps ? chain.nodes.size() - 1 : place - 1;
    expect_link(property, {prev, chain.nodes[place]}, handle_or(chain.nodes, before, null), null);
  }
}

void Walk::check_nodes() {
  std::size_t lost = 0;
  for (std::uint32_t index = 0; index < spec_.capacity; ++index) {
    const auto slot = static_cast<Slot>(index);
    const bool is_live = model_.pool().is_live(slot);
    const bool has_a_place = is_live ? spec_.model != ModelKind::pool : keeps_free_order(spec_);
    if (has_a_place && times_reached_[slot] != 1) {
      const bool is_array = spec_.free == FreeKind::stack;
      // Finding the link takes a pass over the free list, and only the first few findings are kept.
      const bool has_cell = !is_live && lost++ < Findings::kMostPerProperty;
      const std::optional<Cell> cell = has_cell ? link_that_loses(slot) : std::nullopt;
      const Word right = is_array ? spec_.capacity - model_.pool().live() : nodes_.handle(slot);
      findings_.add(Property::ownership, cell,
                    [&] {
                      return fmt::format("node {} is {}", nodes_.label(slot),
                                         !is_live ? (is_array ? "free, but not on the free stack"
                                                              : "free, but not in the free list")
                                         : times_reached_[slot] == 0 ? "live, but in no list"
                                                                     : "in more than one list");
                    },
                    {&right, 1});
    }
    if (spec_.has(Field::used) && (subject_.read(Field::used, slot) != 0) != is_live) {
      const Word right = is_live ? 1 : 0;
      findings_.add(Property::ownership, Cell{Field::used, slot},
                    [&] {
                      return fmt::format("node {} is marked {}", nodes_.label(slot),
                                         is_live ? "free, but is live" : "used, but is free");
                    },
                    {&right, 1});
    }
    if (!is_live) continue;
    expect_number(Property::value, {Field::value, slot}, model_.pool()[slot].value);
    expect_number(Property::value, {Field::key, slot}, model_.pool()[slot].key);
  }
}

// The cell that should have led to a free node, which the free list, as last read, does not reach.
// None where several might have.
std::optional<Cell> Walk::link_that_loses(Slot lost) {
  const Chain& chain = chains_.last();
  if (chain.end != Chain::End::proper || spec_.free == FreeKind::stack) return chain.links.back();
  const FreeOrder& free = reference_.free;
  const bool is_new = std::count(free.just_released.begin(), free.just_released.end(), lost) != 0;
  // The links of a node that was just freed may be stale, so only its due place tells.
  if (is_new && !chain.nodes.empty()) {
    const auto is_reached = [&](Slot slot) { return times_reached_[slot] != 0; };
    if (std::any_of(free.just_released.begin(), free.just_released.end(), is_reached) ||
        (spec_.reuse == Reuse::any && spec_.has(Field::free_tail))) {
      return std::nullopt;
    }
    const bool is_due_last = spec_.reuse != Reuse::any && free.returns_to_back(spec_.reuse);
    return is_due_last ? chain.links.back() : chain.links.front();
  }
  // The list skips from some link to the node that followed the lost ones.
  auto after = std::find(free.nodes.begin(), free.nodes.end(), lost);
  if (after == free.nodes.end()) return chain.links[place_joined_by(lost, chain, subject_, nodes_)];
  after = std::find_if(after, free.nodes.end(), [&](Slot slot) {
    return times_reached_[slot] != 0 && !model_.pool().is_live(slot) &&
           std::count(free.just_released.begin(), free.just_released.end(), slot) == 0;
  });
  if (after == free.nodes.end()) return chain.links.back();
  return chain.links[static_cast<std::size_t>(std::find(chain.nodes.begin(), chain.nodes.end(), *after) -
                                              chain.nodes.begin())];
}

void Walk::check_free_nodes() {
  const Chain& chain = chains_.free_nodes();
  const Word null = reference_.free.null;
  const std::uint32_t expected = spec_.capacity - model_.pool().live();
  for (const Slot slot : chain.nodes) ++times_reached_[slot];

  std::vector<Word> right;
  if (chain.end != Chain::End::proper) {
    std::vector<Slot> members;
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) {
      if (!model_.pool().is_live(static_cast<Slot>(slot))) members.push_back(static_cast<Slot>(slot));
    }
    right = lost_starts(chain.nodes, members, spec_.free_link(), null);
    check_end(chain, null, right);
  }
  if (chain.end == Chain::End::wild) {
    findings_.add(
        Property::ownership, chain.links.back(),
        [&] {
          return fmt::format("{} is {}", name(chain.links.back()), nodes_.describe(chain.last_link, null));
        },
        right);
  }
  expect_number(Property::ownership, {Field::free_size, 0}, expected);
  if (chain.end != Chain::End::proper || chain.nodes.size() != expected) return;
  if (spec_.free == FreeKind::list) {
    check_back_links(chain, Field::free_prev, null, false, Property::ownership);
    if (!chain.nodes.empty() || !spec_.allow_stale_tail) {
      expect_link(Property::ownership, {Field::free_tail, 0},
                  handle_or(chain.nodes, chain.nodes.size() - 1, null), null);
    }
  }
  if (spec_.reuse != Reuse::any) check_reuse(chain);
}

// The nodes that were free before keep their order, and the new ones stand together at the right end.
void Walk::check_reuse(const Chain& chain) {
  const FreeOrder& free = reference_.free;
  for (const Slot slot : free.just_released) ++times_reached_[slot];
  older_.clear();
  std::copy_if(free.nodes.begin(), free.nodes.end(), std::back_inserter(older_),
               [&](Slot slot) { return times_reached_[slot] == 1; });
  for (const Slot slot : free.just_released) --times_reached_[slot];

  const std::size_t start = free.returns_to_back(spec_.reuse) ? 0 : chain.nodes.size() - older_.size();
  for (std::size_t i = 0; i < older_.size(); ++i) {
    if (chain.nodes[start + i] == older_[i]) continue;
    const Cell cell = chain.links[start + i];
    const Word right = nodes_.handle(older_[i]);
    return findings_.add(Property::ownership, cell,
                         [&] {
                           return fmt::format("{} is node {}, but for {} reuse should be node {}", name(cell),
                                              nodes_.label(chain.nodes[start + i]),
                                              spec_.reuse == Reuse::lifo ? "lifo" : "fifo",
                                              nodes_.label(older_[i]));
                         },
                         {&right, 1});
  }
}

// What could rightly follow the nodes that were reached: a missing member that no other links to, or else the
// end. Only the bytes of an emulated subject are told apart, and a native one's lost nodes may be poisoned.
std::vector<Word> Walk::lost_starts(std::span<const Slot> reached, std::span<const Slot> members, Field link,
                                    Word end) {
  if (spec_.native) return {};
  std::vector<bool> is_reached(spec_.capacity), is_linked(spec_.capacity);
  for (const Slot slot : reached) is_reached[slot] = true;
  for (const Slot slot : members) {
    if (is_reached[slot] || !spec_.has(link)) continue;
    const Slot next = nodes_.slot_of(subject_.read(link, slot));
    if (next != kNoSlot && next != slot) is_linked[next] = true;
  }
  std::vector<Word> starts;
  bool is_any_missing = false;
  for (const Slot slot : members) {
    is_any_missing = is_any_missing || !is_reached[slot];
    if (!is_reached[slot] && !is_linked[slot]) starts.push_back(nodes_.handle(slot));
  }
  return is_any_missing ? starts : std::vector{end};
}

void Walk::expect_link(Property property, Cell cell, Word expected, Word null) {
  if (!spec_.has(cell.field)) return;
  const Word found = subject_.read(cell.field, cell.index);
  if (found == expected) return;
  findings_.add(property, cell,
                [&] {
                  return fmt::format(
                      "{}: expected {}, found {}{}", name(cell), nodes_.describe(expected, null),
                      nodes_.describe(found, null),
                      subject_.can_hold(cell.field, expected) ? "" : "; the link's type is too narrow");
                },
                {&expected, 1});
}

void Walk::expect_number(Property property, Cell cell, Word expected) {
  if (!spec_.has(cell.field)) return;
  const Word found = subject_.read(cell.field, cell.index);
  if (found == expected) return;
  findings_.add(
      property, cell,
      [&] {
        const Word ones = all_ones(8 * spec_.width_of(cell.field));
        if (property != Property::value || !spec_.native || !is_sign_extended(found, ones, expected))
          return fmt::format("{}: expected {}, found {}", name(cell), expected,
                             number_text(spec_, cell.field, found));
        return fmt::format(
            "{}: expected {}, found -{} (if that is meant, have the adapter cast it to unsigned)", name(cell),
            expected, ones - found + 1);
      },
      {&expected, 1});
}

// Null for a place beyond either end.
Word Walk::handle_or(std::span<const Slot> nodes, std::size_t place, Word null) const {
  return place < nodes.size() ? nodes_.handle(nodes[place]) : null;
}

std::string Walk::list_name(std::uint32_t list) const {
  return fmt::format("{} {}", spec_.model == ModelKind::map ? "bucket" : "list", list);
}

std::string Walk::name(Cell cell) const {
  const std::string_view field = name_of(cell.field);
  const std::uint32_t capacity = spec_.capacity;
  if (is_node_field(cell.field)) {
    return fmt::format("{} of {}node {}", field, cell.index < capacity ? "" : "reserved ",
                       nodes_.label(cell.index));
  }
  if (cell.field <= Field::size) return fmt::format("{} of {}", field, list_name(cell.index));
  if (cell.field == Field::entry)
    return fmt::format("entry {} of {}", cell.index % capacity, list_name(cell.index / capacity));
  return cell.field == Field::free_entry ? fmt::format("{} {}", field, cell.index)
                                         : fmt::format("the {}", field);
}

}  // namespace listcheck::detail
