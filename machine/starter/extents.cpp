#include "machine/starter/extents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/starter/inputs.hpp"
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
      Numbering& lists = input_of(structure_, Variable::list).numbering;
      lists.stride = stride;
      const Run run = insert_into(lists.first + stride);
      for (const int step : steps_of(structure_.root, run)) {
        if (fill_.touched[static_cast<Address>(structure_.root.low.base + step)]) continue;
        set_step(step);
        for (const int list_step :
             structure_.entries ? steps_of(structure_.entries->cells, run) : std::vector{0}) {
          if (structure_.entries) structure_.entries->list_step = list_step;
          structure_.lists = 1;
          while (is_within_bounds(structure_.lists) && takes_nodes(structure_.lists)) ++structure_.lists;
          if (structure_.lists > 1) return doubt_the_count();
        }
      }
      structure_ = single;
    }
    const Input& list = input_of(structure_, Variable::list);
    if (list.port.high && list.numbering.first > 0xFF) return;
    const Place place = list.port.low;
    structure_.doubts["lists.count"] =
        fmt::format("how many lists: {} seems to choose one, but no second list took nodes",
                    place_names(context_.survey, context_.testbed.cpu(), {&place, 1}));
  }

 private:
  Run insert_into(int number) const {
    Structure other = structure_;
    input_of(other, Variable::list).numbering = {number};
    Arguments arguments;
    arguments[Variable::value] = 1;
    context_.testbed.restore(*start_.memory);
    return context_.testbed.call(other.inserter.routine->entry, other.inserter.binding.settings(arguments), 0,
                                 context_.most_steps());
  }

  // From the first list's cell to each place where the second list got the same byte.
  std::vector<int> steps_of(const Cells& cells, const Run& run) const {
    const Address first = cells.low.base;
    std::vector<int> steps;
    for (const Access& access : run.accesses) {
      if (access.is_write && access.byte == fill_.early[0]->bytes[first])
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

  // A list that `init` forgets looks just like a spare entry. Either shows when the inserter is given its
  // number.
  void doubt_the_count() {
    const Address root = structure_.root.low.base;
    const Name* name = context_.survey.owner_of(root);
    const Numbering lists = input_of(structure_, Variable::list).numbering;
    if (name == nullptr || name->extent == 0 || !start_.written[root] || start_.lists != 0) return;
    // Room up to the end of a page is padding.
    if ((name->value + name->extent) % 0x100 == 0) return;
    const int count = static_cast<int>(structure_.lists);
    // An address or an offset between those of two headers means nothing.
    const bool is_offset =
        lists.first > 0xFF || (lists.stride == structure_.root.low.step && structure_.root.is_word());
    const int least = is_offset ? count * lists.stride : 1;
    for (int distance = least; distance <= count * lists.stride; ++distance) {
      for (const Address address : insert_into(lists.first + distance).read_before_written()) {
        const bool is_like_root = (address - root) * lists.stride == distance * structure_.root.low.step;
        if (!is_like_root || start_.written[address] || fill_.touched[address] ||
            context_.survey.owner_of(address) != name)
          continue;
        structure_.doubts["lists.count"] =
            fmt::format("how many lists: init empties {}, but {} has room for more, and init leaves {} alone",
                        count, name->text, context_.survey.spell_address(address));
        return;
      }
    }
  }

  const Context& context_;
  const Start& start_;
  const Fill& fill_;
  Structure& structure_;
};

// The variable that holds a field of the nodes, and the nodes that fit in it before the first and from it on.
struct Room {
  const Name* name = nullptr;
  unsigned before = 0;
  unsigned onward = 0;  // 0 if its end is not known
};

Room room_of(const Survey& survey, const Structure& structure, const Column& column) {
  const Name* name = survey.owner_of(column.base);
  if (name == nullptr || column.step <= 0) return {};
  const unsigned step = column.step, before = (column.base - name->value) / step;
  if (before > 1 && !structure.caller_supplies) return {};
  return {name, before, name->extent / step > before ? name->extent / step - before : 0};
}

Room room_of(const Survey& survey, const Structure& structure) {
  if (structure.is_linked()) return room_of(survey, structure, structure.next.low);
  const Column records{static_cast<Address>(structure.handles.first), structure.handles.stride};
  return structure.is_wide ? room_of(survey, structure, records) : Room{};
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

// A loop in `init` that is one off looks just like a slot that is kept back.
void doubt_capacity_by(const Room& room, const Survey& survey, auto is_null, Structure& structure) {
  if (room.onward < kLeastNodes) return;
  const unsigned count = structure.capacity;
  const int first = structure.handles.first, stride = structure.handles.stride;
  // Without links, 0 is often kept back to mean "none".
  const bool lacks_first =
      room.before == 1 && !is_null(first - stride) && (first != 1 || structure.is_linked());
  const bool lacks_last = room.onward == count + 1 && !is_null(first + static_cast<int>(count) * stride);
  if (!lacks_first && !lacks_last && room.onward >= count) return;
  structure.doubts[lacks_first ? "nodes.first" : "nodes.count"] = fmt::format(
      "{} nodes were handed out, from {}, but {} has room for {}", count,
      structure.is_wide ? survey.spell_address(static_cast<Address>(first)) : std::to_string(first),
      room.name->text, room.onward + (lacks_first ? 1 : 0));
}

// An inserter that forgets to move the head of a free list seems to be handed its node there.
void doubt_the_supply(const Start& start, const Survey& survey, Structure& structure) {
  const Port& port = input_of(structure, Variable::node).port;
  if (port.low.kind != Place::Kind::memory) return;
  const Cells variable{{port.low.at, 0}, port.high ? std::optional(Column{port.high->at, 0}) : std::nullopt};
  if (!start.written[port.low.at] || !structure.slot_of(variable.read(*start.memory))) return;
  structure.doubts["free.kind"] = fmt::format(
      "\"caller\" if callers put the node in {}. But init leaves a node there, and no insertion "
      "moves it on",
      survey.spell_address(port.low.at));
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
  if (structure.caller_supplies) {
    take_capacity_from_room(context.survey, structure);
    return doubt_the_supply(context.start, context.survey, structure);
  }
  const Room room = room_of(context.survey, structure);
  if (!fill.was_refused && room.onward >= kLeastNodes && room.onward < structure.capacity) {
    structure.capacity = room.onward;
    structure.doubts.erase("nodes.count");
    return;
  }
  doubt_capacity_by(
      room, context.survey, [&](int handle) { return is_null(structure, handle); }, structure);
}

void fit_capacity(const Survey& survey, const FoundFields& fields, Structure& structure) {
  if (structure.is_linked() || structure.is_wide) return;
  const auto is_null = [&](int handle) {
    return fields.free_list && static_cast<int>(fields.free_list->null) == handle;
  };
  if (const auto& used = fields.used; used && used->is_bitmap) {
    const Name* name = survey.label_at(used->field.cells.low.base);
    if (name != nullptr && name->extent == (used->first_bit + structure.capacity + 7) / 8 + 1)
      structure.doubts["nodes.count"] = fmt::format(
          "{} nodes were handed out, but {} has a byte more than they need", structure.capacity, name->text);
  } else if (used || fields.free_list) {
    const Cells& cells = used ? used->field.cells : fields.free_list->next;
    doubt_capacity_by(room_of(survey, structure, cells.low), survey, is_null, structure);
  }
}

}  // namespace listcheck::detail::starter
