// How a program knows its free nodes: by a list or a stack.
#include <fmt/core.h>

#include <algorithm>

#include "machine/starter/fields.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kMostFreeProposals = 6;

// The free nodes, from the one that is taken next. Nothing where they cannot be read.
using FreeOrder = std::function<std::optional<std::vector<Slot>>(const Snapshot&)>;

struct Agreement {
  unsigned right = 0, wrong = 0;
  bool is_lifo = true, is_fifo = true, has_freed = false;

  // A leak always shows in the end. Where none did, a list that is wrong at times is not understood.
  bool convinces(const Samples& samples) const {
    return right > kLeastNodes && (wrong == 0 || (samples.shows_fault && 2 * right > wrong));
  }
  std::string note() const {
    return wrong == 0 ? fmt::format("held the free nodes after all {} calls", right)
                      : fmt::format("held the free nodes after {} of {} calls", right, right + wrong);
  }
  Reuse reuse() const {
    return !has_freed || is_lifo == is_fifo ? Reuse::any : is_lifo ? Reuse::lifo : Reuse::fifo;
  }
};

std::optional<std::vector<Slot>> free_nodes_in(const State& state, const FreeOrder& order) {
  const Pool& pool = state.model.pool();
  std::optional<std::vector<Slot>> nodes = order(*state.memory);
  if (!nodes || nodes->size() != pool.capacity() - pool.live()) return std::nullopt;
  std::vector<bool> is_seen(pool.capacity());
  for (const Slot slot : *nodes) {
    if (pool.is_live(slot) || is_seen[slot]) return std::nullopt;
    is_seen[slot] = true;
  }
  return nodes;
}

Agreement agreement_of(const Samples& samples, const FreeOrder& order) {
  Agreement agreement;
  if (!free_nodes_in(*samples.all[0].before, order)) return agreement;
  for (const Sample& sample : samples.all) {
    const auto before = sample.before ? free_nodes_in(*sample.before, order) : std::nullopt;
    if (!before) continue;
    const auto after = free_nodes_in(*sample.after, order);
    ++(after ? agreement.right : agreement.wrong);
    if (!after) continue;
    // The nodes that stay free keep their order, and the others come and go at the ends.
    const bool has_more = after->size() > before->size();
    const std::vector<Slot>&more = has_more ? *after : *before, &fewer = has_more ? *before : *after;
    const bool at_front = std::equal(fewer.rbegin(), fewer.rend(), more.rbegin());
    agreement.is_lifo &= at_front;
    agreement.is_fifo &= has_more ? std::equal(fewer.begin(), fewer.end(), more.begin()) : at_front;
    agreement.has_freed |= has_more;
  }
  return agreement;
}

// Gives what follows the last node in `end`.
std::vector<Slot> walk(const Structure& structure, const Cells& head, const Cells& next,
                       const Snapshot& memory, unsigned& end) {
  std::vector<Slot> nodes;
  end = head.read(memory);
  for (auto slot = structure.slot_of(end); slot && nodes.size() < structure.capacity;
       slot = structure.slot_of(end)) {
    nodes.push_back(*slot);
    end = next.read(memory, *slot);
  }
  return nodes;
}

// The tail and back links, which are taken only if they are never wrong or the program is faulty anyway.
void find_free_ends(const Context& context, const Structure& structure, const Samples& samples,
                    const FreeOrder& order, FoundFields& fields) {
  FreeList& list = *fields.free_list;
  const auto handle = [&](Slot slot) { return structure.handles.of(slot); };
  std::vector<Sighting> tails;
  std::vector<std::pair<const State*, std::vector<Slot>>> states;
  for (const Sample& sample : samples.all) {
    const auto nodes = sample.after ? free_nodes_in(*sample.after, order) : std::nullopt;
    if (!nodes) continue;
    if (!nodes->empty() && sample.after->model.pool().live() < sample.before->model.pool().live())
      tails.push_back({&sample.trial.run, 0, handle(nodes->back())});
    states.emplace_back(sample.after.get(), *nodes);
  }
  const auto wrong_states = [&](auto is_right) {
    return std::count_if(states.begin(), states.end(),
                         [&](auto& each) { return !is_right(*each.first->memory, each.second); });
  };
  for (const Cells& cells : propose_cells(tails, Seen::written, structure.is_wide)) {
    const auto wrong = wrong_states([&](const Snapshot& memory, const std::vector<Slot>& nodes) {
      return cells.read(memory) == (nodes.empty() ? list.null : handle(nodes.back()));
    });
    const bool is_kept = samples.is_state[cells.low.base] && context.start.written[cells.low.base];
    if (fields.is_taken[cells.low.base] || list.tail) continue;
    if (wrong == 0 || (is_kept && samples.shows_fault && 2 * wrong < std::ssize(states)))
      list.tail = {cells, "the node that was freed last"};
  }
  if (list.tail) list.tail->cells.mark(fields.is_taken, 1);
  if (!fields.prev) return;
  const Cells& prev = fields.prev->cells;
  const auto wrong = wrong_states([&](const Snapshot& memory, const std::vector<Slot>& nodes) {
    for (std::size_t place = 0; place < nodes.size(); ++place) {
      if (prev.read(memory, nodes[place]) != (place == 0 ? list.null : handle(nodes[place - 1])))
        return false;
    }
    return true;
  });
  if (wrong == 0) list.prev = {prev, "free nodes link backward too"};
}

}  // namespace

void find_free_list(const Context& context, const Structure& structure, const Samples& samples,
                    FoundFields& fields) {
  const std::span<const Sample> fill = samples.filling();
  if (fill.size() < kLeastNodes) return;
  std::vector<Sighting> heads, links;
  for (std::size_t call = 0; call < fill.size(); ++call) {
    const auto handle = [&](std::size_t at) { return structure.handles.of(fill[at].trial.answer.node); };
    heads.push_back({&fill[call].trial.run, 0, handle(call)});
    if (call + 1 < fill.size())
      links.push_back({&fill[call].trial.run, fill[call].trial.answer.node, handle(call + 1)});
  }
  std::vector<Cells> nexts = propose_cells(links, Seen::read, structure.is_wide);
  std::vector<Cells> roots = propose_cells(heads, Seen::read, structure.is_wide);
  if (structure.is_linked()) nexts.insert(nexts.begin(), structure.next);
  nexts.resize(std::min(nexts.size(), kMostFreeProposals));
  roots.resize(std::min(roots.size(), kMostFreeProposals));
  for (const Cells& head : roots) {
    for (const Cells& next : nexts) {
      unsigned null = 0;
      walk(structure, head, next, *context.start.memory, null);
      const FreeOrder order = [&](const Snapshot& memory) {
        unsigned end = 0;
        std::vector<Slot> nodes = walk(structure, head, next, memory, end);
        return end == null ? std::optional(std::move(nodes)) : std::nullopt;
      };
      const Agreement agreement = agreement_of(samples, order);
      if (structure.slot_of(null) || !agreement.convinces(samples)) continue;
      fields.free_list = {{head, agreement.note()}, next, null};
      fields.reuse = agreement.reuse();
      head.mark(fields.is_taken, 1);
      next.mark(fields.is_taken, structure.capacity);
      return find_free_ends(context, structure, samples, order, fields);
    }
  }
}

void find_free_stack(const Structure& structure, const Samples& samples, std::span<const Counter> counters,
                     FoundFields& fields) {
  std::vector<Sighting> tops;
  for (const Sample& sample : samples.filling()) {
    const auto height = static_cast<unsigned>(structure.capacity - tops.size());
    tops.push_back({&sample.trial.run, height - 1, structure.handles.of(sample.trial.answer.node)});
  }
  for (const Counter& counter : counters) {
    for (const Cells& entries : propose_cells(tops, Seen::read, structure.is_wide)) {
      const Cells& count = counter.field.cells;
      const Agreement agreement =
          agreement_of(samples, [&](const Snapshot& memory) -> std::optional<std::vector<Slot>> {
            const int moved =
                (static_cast<int>(count.read(memory)) - counter.when_empty) * (counter.step < 0 ? -1 : 1);
            const unsigned live = (moved & (count.high ? 0xFFFF : 0xFF)) / std::abs(counter.step);
            std::vector<Slot> nodes;
            for (unsigned taken = live; taken < structure.capacity; ++taken) {
              const auto slot = structure.slot_of(entries.read(memory, structure.capacity - 1 - taken));
              if (!slot) return std::nullopt;
              nodes.push_back(*slot);
            }
            return nodes;
          });
      if (!agreement.convinces(samples)) continue;
      fields.free_stack = {entries, agreement.note()};
      fields.counter = counter;
      fields.reuse = agreement.reuse();
      return entries.mark(fields.is_taken, structure.capacity);
    }
  }
}

}  // namespace listcheck::detail::starter
