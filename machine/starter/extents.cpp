// How many lists and nodes there are.
#include <fmt/core.h>

#include <algorithm>

#include "machine/starter/hypotheses.hpp"
#include "machine/starter/trials.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kMostLists = 256, kMostSupplied = 255;
constexpr int kLargestHeader = 64;

Input& input_of(Structure& structure, Variable variable) {
  std::vector<Input>& inputs = structure.inserter.binding.inputs;
  return *std::find_if(inputs.begin(), inputs.end(),
                       [&](const Input& each) { return each.variable == variable; });
}

class ListCounter {
 public:
  ListCounter(const Context& context, const Fill& fill, Structure& structure)
      : context_(context), start_(context.start), fill_(fill), structure_(structure) {}

  void count() {
    const Structure single = structure_;
    for (int stride = 1; stride <= kLargestHeader && !context_.is_spent(); ++stride) {
      if (start_.lists != 0 && stride != start_.headers.stride) continue;
      input_of(structure_, Variable::list).numbering.stride = stride;
      const Run run = insert_into_second();
      for (const int step : steps_of(structure_.root, run)) {
        set_step(step);
        for (const int list_step :
             structure_.entries ? steps_of(structure_.entries->cells, run) : std::vector{0}) {
          if (structure_.entries) structure_.entries->list_step = list_step;
          structure_.lists = 1;
          while (is_within_bounds(structure_.lists) && takes_nodes(structure_.lists)) ++structure_.lists;
          if (structure_.lists > 1) return doubt_the_end();
        }
      }
      structure_ = single;
    }
  }

 private:
  Run insert_into_second() const {
    Arguments arguments;
    arguments[Variable::list] = arguments[Variable::value] = 1;
    context_.testbed.restore(*start_.memory);
    const BoundRoutine& inserter = structure_.inserter;
    return context_.testbed.call(inserter.routine->address, inserter.binding.settings(arguments), 0,
                                 context_.most_steps());
  }

  // From the first list's cell to each place where the second list got the same byte.
  std::vector<int> steps_of(const Cells& cells, const Run& run) const {
    const Address first = cells.low.base;
    std::vector<int> steps;
    for (const Access& access : run.accesses) {
      if (access.is_write && access.byte == fill_.early[0]->bytes[first] && !fill_.touched[access.address])
        steps.push_back(access.address - first);
    }
    return steps;
  }

  void set_step(int step) {
    Cells& root = structure_.root;
    root.low.step = step;
    if (root.high) root.high->step = step;
    // Lists end alike, or each at its own header.
    const int stride = static_cast<int>(root.read(*start_.memory, 1)) - structure_.nulls.first;
    const bool is_header = stride == step || stride == input_of(structure_, Variable::list).numbering.stride;
    structure_.nulls.stride = is_header ? stride : 0;
  }

  // Any memory that is 0 would take nodes, so a list must also have been made by `init`, or lie in a
  // variable.
  bool is_within_bounds(unsigned list) const {
    const Input& input = input_of(structure_, Variable::list);
    const Column& roots = structure_.root.low;
    if (start_.lists != 0) return list < start_.lists;
    if (list == kMostLists || (!input.port.high && input.numbering.of(list) > 0xFF)) return false;
    if (fill_.touched[roots.at(list)]) return false;
    if (start_.written[roots.base] && !start_.written[roots.at(list)]) return false;
    const Name *first = context_.survey.owner_of(roots.base), *own = context_.survey.owner_of(roots.at(list));
    if (first == nullptr || own == first)
      return start_.written[roots.base] || (own != nullptr && own->extent != 0);
    // Each in a variable of its own.
    return own != nullptr && own->value == first->value + roots.at(list) - roots.base &&
           (list == 1 || context_.survey.owner_of(roots.at(1)) != first) &&
           (start_.written[roots.base] || own->extent == first->extent);
  }

  bool takes_nodes(unsigned list) const {
    Structure more = structure_;
    more.lists = list + 1;
    if (more.is_linked() && more.slot_of(more.nulls.of(list)) && !more.caller_supplies) return false;
    Trials trials(context_, more);
    for (const auto& order : {std::array{0U, list, list}, {list, list - 1, list}}) {
      State state = trials.start();
      for (const unsigned each : order) {
        if (!trials.insert(state.model, each).behaved) return false;
      }
    }
    return true;
  }

  // A loop in `init` that stops one short looks just like a spare entry.
  void doubt_the_end() {
    const Column& roots = structure_.root.low;
    const Name* name = context_.survey.owner_of(roots.base);
    const unsigned count = structure_.lists;
    if (name == nullptr || roots.step < 0 || name->extent != (count + 1) * roots.step ||
        start_.written[roots.at(count)] || !start_.written[roots.base])
      return;
    structure_.doubts["lists.count"] =
        fmt::format("how many lists: init empties {}, but {} has room for {}", count, name->text, count + 1);
  }

  const Context& context_;
  const Start& start_;
  const Fill& fill_;
  Structure& structure_;
};

// The variable that holds the nodes' links, and the nodes that fit in it before the first and from it on.
struct Room {
  const Name* name = nullptr;
  unsigned before = 0;
  unsigned onward = 0;  // 0 if its end is not known
};

Room room_of(const Survey& survey, const Structure& structure) {
  const bool has_links = structure.is_linked();
  const Column column = has_links
                            ? structure.next.low
                            : Column{static_cast<Address>(structure.handles.first), structure.handles.stride};
  const Name* name = survey.owner_of(column.base);
  if (name == nullptr || column.step <= 0 || (!has_links && !structure.is_wide)) return {};
  const unsigned step = column.step, before = (column.base - name->value) / step;
  if (before > 1 && !structure.caller_supplies) return {};
  return {name, before, name->extent / step > before ? name->extent / step - before : 0};
}

void shift_nodes(Structure& structure, int slots) {
  structure.handles.first += slots * structure.handles.stride;
  structure.next = structure.next.moved(slots * structure.next.low.step);
}

bool is_null(const Structure& structure, int handle) {
  for (unsigned list = 0; list < structure.lists && structure.is_linked(); ++list) {
    if (static_cast<int>(structure.nulls.of(list)) == handle) return true;
  }
  return false;
}

void take_capacity_from_room(const Survey& survey, Structure& structure) {
  if (!structure.is_wide && !is_null(structure, 0) && room_of(survey, structure).before == 1)
    shift_nodes(structure, -1);
  input_of(structure, Variable::node).numbering = structure.handles;
  const Room room = room_of(survey, structure);
  unsigned count = 0;
  while (count < std::min(room.onward, kMostSupplied) &&
         !is_null(structure, static_cast<int>(structure.handles.of(count))) &&
         (structure.is_wide || structure.handles.of(count) <= 0xFF))
    ++count;
  if (count >= kLeastNodes) {
    structure.capacity = count;
  } else {
    structure.doubts["nodes.count"] = "how many nodes the caller has: no label marks their end";
  }
}

}  // namespace

bool count_lists(const Context& context, const Fill& fill, Structure& structure) {
  if (structure.inserter.binding.find(Variable::list) == nullptr) return true;
  const Input list = input_of(structure, Variable::list);
  if (list.numbering.first > 0xFF && context.start.lists == 0) {
    // A header must fit in its variable.
    const Name* header = context.survey.label_at(static_cast<Address>(list.numbering.first));
    if (header == nullptr || context.survey.owner_of(structure.root.low.base) == nullptr) return false;
    if (header->extent == 1 && structure.root.is_word()) return false;
  }
  // The order of equal values is not known yet.
  const std::string_view meaning = structure.inserter.meaning;
  if (meaning == "insert_sorted") {
    const bool stays_first =
        structure.read_list(*fill.early[1], 0)->front() == structure.read_list(*fill.early[0], 0)->front();
    structure.inserter.meaning = stays_first ? "push_back" : "push_front";
  }
  ListCounter(context, fill, structure).count();
  structure.inserter.meaning = meaning;
  const bool is_in_memory = list.port.low.kind == Place::Kind::memory;
  return structure.lists > 1 || !is_in_memory || !context.start.written[list.port.low.at];
}

void fit_capacity(const Context& context, const Fill& fill, Structure& structure) {
  if (structure.caller_supplies) return take_capacity_from_room(context.survey, structure);
  const Room room = room_of(context.survey, structure);
  if (room.onward < kLeastNodes) return;
  const unsigned count = structure.capacity;
  if (!fill.was_refused && room.onward < count) {
    structure.capacity = room.onward;
    structure.doubts.erase("nodes.count");
    return;
  }
  // A loop in `init` that is one off looks just like a slot that is kept back.
  const int first = structure.handles.first, stride = structure.handles.stride;
  const bool lacks_first = room.before == 1 && !is_null(structure, first - stride) && first != 1;
  const bool lacks_zero = room.before == 1 && first == 1 && structure.is_linked() && !is_null(structure, 0);
  const bool lacks_last =
      room.onward == count + 1 && !is_null(structure, first + static_cast<int>(count) * stride);
  if (!lacks_first && !lacks_zero && !lacks_last && room.onward + 1 != count) return;
  structure.doubts[lacks_first || lacks_zero ? "nodes.first" : "nodes.count"] = fmt::format(
      "{} nodes were handed out, from {}, but {} has room for {}", count,
      structure.is_wide ? context.survey.spell_address(static_cast<Address>(first)) : std::to_string(first),
      room.name->text, room.onward + (lacks_first || lacks_zero ? 1 : 0));
}

}  // namespace listcheck::detail::starter
