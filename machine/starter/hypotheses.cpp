#include "machine/starter/hypotheses.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "machine/starter/extents.hpp"
#include "machine/starter/inputs.hpp"
#include "machine/starter/start.hpp"
#include "machine/starter/trials.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr std::size_t kMostVariables = 16, kMostSelectors = 6, kMostListNumbers = 8, kMostPools = 3;
constexpr int kLargestNode = 64;
constexpr unsigned kNodesTried = 4;

// The greater is the likelier, by the first member that differs.
struct Merit {
  bool is_whole = false;  // every insertion up to the refusal took one of its nodes
  unsigned nodes = 0;
  bool is_array = false;  // entries also read as links, while nodes are handed out in order
  bool is_root_initialised = false;
  int root_name = 0;
  unsigned lists = 0;
  bool is_wide = false;  // the low bytes of a few addresses would do as handles too
  bool is_root_read = false;
  bool is_linear = false;  // back links that name the tail can also be read as a ring
  bool has_word_links = false;

  auto operator<=>(const Merit&) const = default;  // NOLINT(modernize-use-nullptr)
};

// The low bytes of addresses would do for handles, and would hide every fault in the high ones.
bool is_low_half(const Structure& narrow, const Structure& wide) {
  if (narrow.is_wide || !wide.is_wide || narrow.capacity > wide.capacity ||
      narrow.handles.stride != wide.handles.stride)
    return false;
  if (narrow.model == ModelKind::lists)
    return wide.links().is_word() && narrow.links().low == wide.links().low && narrow.lists <= wide.lists;
  return narrow.new_node.low == wide.new_node.low &&
         wide.handles.of(0) >> 8 != wide.handles.of(wide.capacity - 1) >> 8;
}

// The first node that a caller supplies lies at a fixed address, so its back link can pass for a ring's root.
bool has_root_in_a_node(const Structure& structure) {
  const unsigned root = structure.root.low.base;
  return structure.caller_supplies && structure.is_wide && root >= structure.handles.of(0) &&
         root < structure.handles.of(structure.capacity - 1);
}

class Guesser {
 public:
  Guesser(const Context& context, ModelKind model, const Routine& inserter, std::string_view meaning)
      : context_(context), survey_(context.survey), entry_(inserter.entry) {
    outline_.model = model;
    outline_.inserter = {&inserter, meaning};
  }

  std::vector<Structure> guess() {
    find_inputs();
    for (const Port& port : selectors_) {
      for (const int first : list_numbers(port)) try_outline(with_list(port, first));
    }
    try_outline(outline_);
    if (found_.empty() && outline_.model == ModelKind::lists) try_supplying();
    std::stable_sort(found_.begin(), found_.end(), [](auto& a, auto& b) { return a.first > b.first; });
    std::vector<Structure> structures;
    for (const auto& each : found_) {
      const auto is_wider = [&](const auto& other) { return is_low_half(each.second, other.second); };
      if (std::none_of(found_.begin(), found_.end(), is_wider)) structures.push_back(each.second);
    }
    return structures;
  }

 private:
  // What two calls in a row both read, and neither writes, is no part of the structure.
  std::vector<Address> argument_variables() const {
    Testbed& testbed = context_.testbed;
    testbed.restore(*context_.start.memory);
    const Run first = testbed.call(entry_, {}, 0, context_.most_steps());
    const Run second = testbed.call(entry_, {}, 0, context_.most_steps());
    const std::vector<Address> again = second.read_before_written();
    std::vector<Address> variables = first.read_before_written();
    std::erase_if(variables, [&](Address address) {
      const Port cell{{Place::Kind::memory, address}};
      return !std::binary_search(again.begin(), again.end(), address) || first.left_in(cell) ||
             second.left_in(cell) || !may_hold_argument(context_, address);
    });
    variables.resize(std::min(variables.size(), kMostVariables));
    return variables;
  }

  // An inserter that finds its free nodes through the header shows nothing until it is given one.
  std::vector<Setting> first_header() const {
    if (context_.start.lists == 0) return {};
    context_.testbed.restore(*context_.start.memory);
    const Run run = context_.testbed.call(entry_, {}, 0, context_.most_steps());
    if (!run.written().empty()) return {};
    const Cpu cpu = context_.testbed.cpu();
    for (const Port& port : wide_ports(cpu, passing_places(cpu, run), true)) {
      if (points(port)) return Binding{{{Variable::list, port, context_.start.headers}}}.settings({});
    }
    return {};
  }

  void find_inputs() {
    std::vector<Place> selecting, stored;
    BoundRoutine& inserter = outline_.inserter;
    for (const Influence& each :
         influences(context_, *context_.start.memory, entry_, first_header(), argument_variables())) {
      inserter.live.push_back(each.place);
      if (each.selects && outline_.model == ModelKind::lists) selecting.push_back(each.place);
      const bool is_constant = each.place.kind == Place::Kind::memory &&
                               context_.start.written[each.place.at] &&
                               context_.start.memory->bytes[each.place.at] != 0;
      if (!each.selects && !each.copies.empty() && !is_constant) stored.push_back(each.place);
    }
    const auto selects = [&](Place place) {
      return std::count(selecting.begin(), selecting.end(), place) != 0;
    };
    // Where two pointers are both null, a small change to one may move its writes only among the other's.
    for (const Port& port : wide_ports(context_.testbed.cpu(), inserter.live, true)) {
      if (!(selects(port.low) && selects(*port.high)) && !points(port)) continue;
      selectors_.push_back(port);
      std::erase(stored, port.low);
    }
    // Until the value is known, each byte that is stored is taken for it, and so is not 0.
    for (const Place place : stored) inserter.binding.inputs.push_back({Variable::value, {place}});
    for (const Place place : selecting) {
      const auto is_part = [&](const Port& port) { return port.high && port.has(place) && points(port); };
      if (std::none_of(selectors_.begin(), selectors_.end(), is_part)) selectors_.push_back({place});
    }
    std::stable_sort(selectors_.begin(), selectors_.end(), [](const Port& a, const Port& b) {
      return (a.low.kind == Place::Kind::memory) < (b.low.kind == Place::Kind::memory);
    });
    selectors_.resize(std::min(selectors_.size(), kMostSelectors));
  }

  bool points(const Port& port) const { return is_pointer(context_, entry_, port); }

  // The number of the first list: an index, a header's address, or a header's own handle.
  std::vector<int> list_numbers(const Port& port) const {
    std::vector<int> numbers;
    if (points(port)) {
      if (context_.start.lists != 0) return {context_.start.headers.first};
      for (const Name* name : header_candidates(survey_, context_.start.written))
        numbers.push_back(name->value);
      return numbers;
    }
    numbers = {0, 1};
    for (const Name& name : survey_.names) {
      const bool may_be_list = name.has(kFront | kList | kCapacity) && !name.has(kFree);
      if (may_be_list && name.value > numbers.back() && name.value <= 0xFF &&
          numbers.size() < kMostListNumbers)
        numbers.push_back(name.value);
    }
    return numbers;
  }

  Structure with_list(const Port& port, int first) const {
    Structure outline = outline_;
    outline.inserter.binding.inputs.push_back({Variable::list, port, {first}});
    return outline;
  }

  void try_supplying() {
    for (const Port& node : selectors_) {
      try_supplying(outline_, node);
      for (const Port& list : selectors_) {
        if (list.overlaps(node)) continue;
        for (const int first : list_numbers(list)) try_supplying(with_list(list, first), node);
      }
    }
  }

  void try_supplying(Structure outline, const Port& port) {
    outline.caller_supplies = true;
    outline.is_wide = points(port);
    outline.capacity = kNodesTried;
    std::vector<Input>& inputs = outline.inserter.binding.inputs;
    inputs.push_back({Variable::node, port});
    if (!outline.is_wide) {
      // Slot 0 may be null; fit_capacity adds it if not.
      const int stride = node_size(outline, 0);
      outline.handles = inputs.back().numbering = {stride, stride};
      if (stride != 0) try_outline(outline);
      return;
    }
    const int size = node_size(outline, context_.testbed.spare());
    if (size == 0) return;
    for (const Name* pool : pool_candidates(outline, size)) {
      outline.handles = inputs.back().numbering = {pool->value, stride_in(*pool, size)};
      try_outline(outline);
    }
  }

  std::set<Address> touched_for(Structure outline, int handle) const {
    outline.inserter.binding.inputs.back().numbering = {handle};
    context_.testbed.restore(*context_.start.memory);
    const Run run =
        context_.testbed.call(entry_, outline.inserter.binding.settings({}), 0, context_.most_steps());
    std::set<Address> addresses;
    for (const Access& access : run.accesses) addresses.insert(access.address);
    return addresses;
  }

  // The least distance between handles at which nodes share no byte; 0 if there is none.
  int node_size(const Structure& outline, int base) const {
    const std::set<Address> common = touched_for(outline, base + kLargestNode * 2 + 1);
    for (int size = 1; size <= kLargestNode && !context_.is_spent(); ++size) {
      std::set<Address> own;
      bool are_apart = true;
      for (unsigned node = 1; node <= kNodesTried && are_apart; ++node) {
        for (const Address address : touched_for(outline, base + static_cast<int>(node) * size))
          are_apart &= common.contains(address) || own.insert(address).second;
      }
      if (are_apart) return own.empty() ? 0 : size;
    }
    return 0;
  }

  // The code does not say where the caller keeps its nodes, so any roomy variable that it leaves alone will
  // do.
  std::vector<const Name*> pool_candidates(const Structure& outline, int size) const {
    const std::set<Address> others = touched_for(outline, context_.testbed.spare());
    std::vector<const Name*> pools;
    for (const Name& name : survey_.names) {
      const auto used = others.lower_bound(name.value);
      const bool is_left_alone = used == others.end() || *used >= name.value + std::max(name.extent, 1U);
      if (name.use == Name::Use::variable && name.value >= survey_.rom_end && is_left_alone &&
          (name.extent == 0 || name.extent >= kNodesTried * size))
        pools.push_back(&name);
    }
    const auto merit = [](const Name* name) { return std::pair(name->has(kPool | kSeveral), name->extent); };
    std::stable_sort(pools.begin(), pools.end(), [&](auto a, auto b) { return merit(a) > merit(b); });
    pools.resize(std::min(pools.size(), kMostPools));
    return pools;
  }

  // Failing a constant that says, a power of two keeps whatever alignment the code relies on.
  int stride_in(const Name& pool, int size) const {
    for (const Name& name : survey_.names) {
      if (name.use == Name::Use::number && name.has(kSize) && name.value >= size &&
          pool.extent % name.value == 0 && pool.extent / name.value >= kNodesTried)
        return name.value;
    }
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(size)));
  }

  void try_outline(const Structure& outline) {
    if (context_.is_spent()) return;
    const Fill fill = fill_list(context_, outline);
    for (Structure& structure : explain_fill(context_, outline, fill)) {
      structure.inserter.popped = fill.runs[0].popped;
      if (structure.model == ModelKind::lists && !count_lists(context_, fill, structure)) continue;
      fit_capacity(context_, fill, structure);
      if (has_root_in_a_node(structure)) continue;
      found_.emplace_back(merit_of(structure, fill), std::move(structure));
    }
  }

  Merit merit_of(const Structure& structure, const Fill& fill) const {
    const bool is_whole = fill.was_refused && structure.capacity == fill.runs.size();
    // What is left of a count or of a scan can look like one node more than there is.
    const unsigned nodes = structure.caller_supplies ? 0 : structure.capacity;
    if (structure.model == ModelKind::pool) return {is_whole, nodes};
    const Address root = structure.root.low.base;
    const std::vector<Address> read = fill.runs[1].read_before_written(),
                               first = fill.runs[0].read_before_written();
    const bool is_read = std::binary_search(read.begin(), read.end(), root) ||
                         std::binary_search(first.begin(), first.end(), root);
    const Name* name = survey_.owner_of(root);
    const int named = name == nullptr ? 0 : name->has(kBack | kFree) ? -1 : name->has(kFront | kList) ? 1 : 0;
    return {is_whole,
            nodes,
            structure.entries.has_value(),
            context_.start.written[root],
            named,
            structure.lists,
            structure.is_wide && structure.handles.stride % 0x100 != 0,
            is_read,
            !structure.is_ring,
            !structure.is_wide || structure.links().is_word()};
  }

  const Context& context_;
  const Survey& survey_;
  Entry entry_;
  Structure outline_;
  std::vector<Port> selectors_;
  std::vector<std::pair<Merit, Structure>> found_;
};

}  // namespace

std::vector<Structure> hypotheses_from(const Context& context, ModelKind model, const Routine& inserter,
                                       std::string_view meaning) {
  return Guesser(context, model, inserter, meaning).guess();
}

}  // namespace listcheck::detail::starter
