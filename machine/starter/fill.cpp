#include "machine/starter/fill.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "machine/starter/inputs.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kMostNodes = 1100;
constexpr std::uint32_t kMostCallSteps = 100'000, kMostFillSteps = 8'000'000;
constexpr std::size_t kMostHandleVariables = 20, kMostLinks = 12, kMostRoots = 24, kLinksSighted = 10;

// A refusal is a call that does just what the one before it did.
std::uint64_t signature_of(const Run& run) {
  std::uint64_t digest = 0;
  const auto add = [&](unsigned number) { digest = (digest ^ number) * 0x100000001B3 + 1; };
  for (const Access& access : run.accesses) add(access.address << 8 | access.byte);
  for (const std::uint8_t byte : run.exit) add(byte);
  return digest;
}

// What some place held in each call, for as long as that was new every time.
struct Series {
  std::vector<unsigned> numbers;
  bool is_wide = false;
  std::optional<Port> port;  // if it is what the call left there
};

template <class Read>
std::vector<unsigned> distinct_prefix(const Fill& fill, Read read) {
  std::vector<unsigned> numbers;
  std::set<unsigned> seen;
  for (const Run& run : fill.runs) {
    const std::optional<unsigned> number = read(run);
    if (!number || !seen.insert(*number).second) break;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<unsigned> first_read(const Run& run, const Port& port) {
  const auto byte_at = [&](Place place) -> std::optional<unsigned> {
    for (const Access& access : run.accesses) {
      if (access.address == place.at) return access.byte;
    }
    return std::nullopt;
  };
  const auto low = byte_at(port.low), high = port.high ? byte_at(*port.high) : 0U;
  return low && high ? std::optional(*low | *high << 8) : std::nullopt;
}

// A routine that gives nothing often ends by storing the new node in a link.
std::optional<unsigned> late_write(const Run& run, std::size_t back, bool is_wide) {
  std::vector<Access> writes;
  std::copy_if(run.accesses.rbegin(), run.accesses.rend(), std::back_inserter(writes),
               [](const Access& access) { return access.is_write; });
  if (back + 1 >= writes.size()) return std::nullopt;
  const Access &one = writes[back], &other = writes[back + 1];
  if (!is_wide) return one.byte;
  return one.address < other.address ? one.byte | other.byte << 8 : other.byte | one.byte << 8;
}

// The places that could name each new node. Registers come first.
std::vector<Series> series_of(const Context& context, const Fill& fill, bool only_results) {
  const Cpu cpu = context.testbed.cpu();
  std::vector<Port> ports;
  const std::vector<Place> registers = register_places(cpu);
  for (const Place place : registers) ports.push_back({place});
  for (const Port& port : wide_ports(cpu, registers, true)) ports.push_back(port);
  std::vector<Place> variables;
  const std::vector<Address> later = fill.runs[2].written();
  for (const Address address : fill.runs[1].written()) {
    if (std::binary_search(later.begin(), later.end(), address) && variables.size() < kMostHandleVariables)
      variables.push_back({Place::Kind::memory, address});
  }
  for (const Place low : variables) {
    ports.push_back({low});
    for (const Place high : variables) {
      if (high != low && (!only_results || high.at == low.at + 1)) ports.push_back({low, high});
    }
  }

  std::vector<Series> all;
  std::set<std::vector<unsigned>> seen;
  const auto add = [&](bool is_wide, std::optional<Port> port, auto read) {
    std::vector<unsigned> numbers = distinct_prefix(fill, read);
    if (numbers.size() < kLeastNodes) return;
    if (is_wide && *std::max_element(numbers.begin(), numbers.end()) <= 0xFF) return;
    if (only_results || seen.insert(numbers).second) all.push_back({std::move(numbers), is_wide, port});
  };
  for (const Port& port : ports)
    add(port.high.has_value(), port, [&](const Run& run) { return run.left_in(port); });
  if (only_results) return all;
  for (const Port& port : ports) {
    if (port.low.kind == Place::Kind::memory)
      add(port.high.has_value(), {}, [&](const Run& run) { return first_read(run, port); });
  }
  for (std::size_t back = 0; back < 4; ++back) {
    for (const bool is_wide : {false, true})
      add(is_wide, {}, [&](const Run& run) { return late_write(run, back, is_wide); });
  }
  return all;
}

// Takes for the nodes the longest run of the first numbers that leaves no gaps.
bool number_nodes(std::span<const unsigned> numbers, Structure& structure) {
  int least = static_cast<int>(numbers[0]), most = least, stride = 0;
  structure.capacity = 0;
  for (unsigned count = 2; count <= numbers.size(); ++count) {
    const auto number = static_cast<int>(numbers[count - 1]);
    stride = std::gcd(stride, number - static_cast<int>(numbers[0]));
    least = std::min(least, number);
    most = std::max(most, number);
    if ((most - least) / stride + 1 != static_cast<int>(count)) continue;
    structure.capacity = count;
    structure.handles = {least, stride};
  }
  return structure.capacity >= kLeastNodes;
}

void find_aliases(const std::vector<Series>& all, std::span<const unsigned> handles, Structure& structure) {
  const auto add = [&](Numbering alias) {
    std::vector<Numbering>& aliases = structure.aliases;
    if (alias != structure.handles && std::count(aliases.begin(), aliases.end(), alias) == 0)
      aliases.push_back(alias);
  };
  for (const Series& series : all) {
    if (!series.port || series.numbers.size() < structure.capacity) continue;
    const auto slot = [&](unsigned call) { return static_cast<int>(*structure.slot_of(handles[call])); };
    const auto number = [&](unsigned call) { return static_cast<int>(series.numbers[call]); };
    const int stride = (number(1) - number(0)) / (slot(1) - slot(0));
    const Numbering alias{number(0) - slot(0) * stride, stride};
    // An index in the high byte alone is no address.
    bool fits = stride > 0 && (stride <= 0xFF || alias.first > 0xFF);
    for (unsigned call = 0; call < structure.capacity && fits; ++call)
      fits = alias.of(slot(call)) == series.numbers[call];
    if (fits && series.port->low.kind == Place::Kind::reg) add(alias);
  }
  add({0, 1});
  add({1, 1});
}

void doubt_capacity(const Fill& fill, std::size_t distinct, Structure& structure) {
  if (fill.is_endless && structure.capacity == fill.runs.size()) {
    structure.doubts["nodes.count"] = fmt::format(
        "the capacity: {} insertions were not refused. If there is no limit, add when_full = \"grow\"",
        fill.runs.size());
  } else if (fill.was_refused && distinct == fill.runs.size() && distinct > structure.capacity + 1) {
    structure.doubts["nodes.count"] = fmt::format(
        "the capacity: {} nodes were handed out, but only the first {} are evenly spaced; see 'handle'",
        distinct, structure.capacity);
  }
}

// Of records in one page. Given back with a high byte of 0, such a handle would seem to work as well.
bool is_low_byte_of_address(const Survey& survey, const Fill& fill, const Series& narrow,
                            const std::vector<Series>& all) {
  return !narrow.is_wide && std::any_of(all.begin(), all.end(), [&](const Series& wide) {
    if (!wide.is_wide || wide.numbers.size() < narrow.numbers.size()) return false;
    const int size = std::abs(static_cast<int>(wide.numbers[1]) - static_cast<int>(wide.numbers[0]));
    const Name* name = survey.owner_of(static_cast<Address>(wide.numbers[0]));
    const bool is_array =
        name != nullptr && name->use == Name::Use::variable && name->extent >= size * kLeastNodes;
    for (unsigned call = 0; call < kLeastNodes; ++call) {
      const unsigned address = wide.numbers[call];
      const std::vector<Access>& accesses = fill.runs[call].accesses;
      const auto is_in_record = [&](const Access& each) {
        return static_cast<Address>(each.address - address) < size;
      };
      if ((address & 0xFF) != narrow.numbers[call] ||
          (!is_array && std::none_of(accesses.begin(), accesses.end(), is_in_record)))
        return false;
    }
    return size > 1 && wide.numbers[0] >> 8 == wide.numbers[1] >> 8;
  });
}

class LinkFinder {
 public:
  LinkFinder(const Context& context, const Fill& fill, std::vector<Structure>& found)
      : context_(context), fill_(fill), found_(found) {}

  void find(Structure structure, std::span<const unsigned> handles, bool at_front) {
    if (!structure.caller_supplies && !number_nodes(handles, structure)) return;
    handles = handles.first(std::min<std::size_t>(handles.size(), structure.capacity));
    if (has_idle_high_byte(structure)) return;
    std::vector<Slot> slots;
    for (const unsigned handle : handles) slots.push_back(*structure.slot_of(handle));
    find_array(structure, slots, at_front);
    std::vector<Sighting> links;
    for (std::size_t call = 1; call < std::min(handles.size(), kLinksSighted); ++call)
      links.push_back(
          {&fill_.runs[call], slots[call - (at_front ? 0 : 1)], handles[call - (at_front ? 1 : 0)]});
    std::vector<Cells> nexts = propose_cells(links, Seen::written, structure.is_wide);
    std::erase_if(nexts, [](const Cells& cells) { return cells.low.step < 0; });
    if (nexts.empty()) return;
    const Sighting first[] = {{&fill_.runs[0], 0, handles[0]}};
    std::vector<Cells> roots = propose_cells(first, Seen::written, structure.is_wide);
    nexts.resize(std::min(nexts.size(), kMostLinks));
    roots.resize(std::min(roots.size(), kMostRoots));
    std::size_t before_null = 0;
    for (const Cells& root : roots) {
      structure.root = root;
      structure.nulls = {static_cast<int>(root.read(*context_.start.memory)), 0};
      // A routine that does not see that the pool is full may go on to hand out null.
      const std::size_t null_at =
          std::find(handles.begin(), handles.end(), structure.nulls.of(0)) - handles.begin();
      for (const Cells& next : nexts) {
        structure.next = next;
        if (!find_shape(structure, slots, at_front)) continue;
        if (null_at < handles.size()) {
          before_null = null_at;
        } else if (!has_twin(structure)) {
          found_.push_back(structure);
        }
      }
    }
    if (before_null >= kLeastNodes && !structure.caller_supplies)
      find(structure, handles.first(before_null), at_front);
  }

 private:
  // An index and any constant beside it make a word. A handle that needs two bytes for so few is an address.
  bool has_idle_high_byte(const Structure& structure) const {
    const unsigned first = structure.handles.of(0);
    if (!structure.is_wide || first >> 8 != structure.handles.of(structure.capacity - 1) >> 8) return false;
    for (int offset = -structure.handles.stride; offset <= 0xFF; ++offset) {
      if (fill_.touched[static_cast<Address>(first + offset)]) return false;
    }
    return true;
  }

  bool find_shape(Structure& structure, std::span<const Slot> slots, bool at_front) const {
    for (const auto& [is_ring, root_is_tail] : {std::pair(false, false), {true, false}, {true, true}}) {
      structure.is_ring = is_ring;
      structure.root_is_tail = root_is_tail;
      if (reads_right(structure, slots, at_front)) return true;
    }
    return false;
  }

  // Each insertion writes one entry more, and counts it in entries or in bytes.
  void find_array(Structure structure, std::span<const Slot> slots, bool at_front) {
    std::vector<Sighting> lasts;
    for (unsigned call = 0; call < std::min(slots.size(), kLinksSighted); ++call)
      lasts.push_back({&fill_.runs[call], call, structure.handles.of(slots[at_front ? 0 : call])});
    for (const Cells& cells : propose_cells(lasts, Seen::written, structure.is_wide)) {
      if (std::abs(cells.low.step) != (cells.is_word() ? 2 : 1)) continue;
      for (const Address length : fill_.runs[0].written()) {
        structure.root = {{length, 0}};
        const unsigned unit = structure.root.read(*fill_.early[0]);
        structure.entries = {cells, 0, unit};
        const bool counts = structure.root.read(*context_.start.memory) == 0 &&
                            unit * structure.capacity <= 0xFF &&
                            (unit == 1 || static_cast<int>(unit) == cells.low.step);
        if (counts && reads_right(structure, slots, at_front) && !has_twin(structure))
          found_.push_back(structure);
      }
    }
  }

  bool reads_right(const Structure& structure, std::span<const Slot> slots, bool at_front) const {
    std::vector<Slot> expected;
    for (std::size_t call = 0; call < kLeastNodes; ++call) {
      expected.insert(at_front ? expected.begin() : expected.end(), slots[call]);
      if (structure.read_list(*fill_.early[call], 0) != expected) return false;
    }
    return true;
  }

  bool has_twin(const Structure& structure) const {
    return std::any_of(found_.begin(), found_.end(), [&](const Structure& other) {
      return other.root == structure.root && other.links() == structure.links() &&
             other.handles == structure.handles && other.capacity == structure.capacity;
    });
  }

  const Context& context_;
  const Fill& fill_;
  std::vector<Structure>& found_;
};

}  // namespace

Fill fill_list(const Context& context, const Structure& outline) {
  Testbed& testbed = context.testbed;
  testbed.restore(*context.start.memory);
  const std::uint64_t last_step = testbed.steps() + kMostFillSteps;
  const unsigned most =
      outline.caller_supplies ? std::min<unsigned>(outline.capacity, kLinksSighted) : kMostNodes;
  Fill fill;
  std::set<std::uint64_t> signatures;
  Arguments arguments;
  arguments[Variable::value] = 1;
  while (true) {
    fill.is_endless = fill.runs.size() == most || testbed.steps() > last_step;
    if (fill.is_endless) break;
    arguments[Variable::node] = fill.runs.size();
    Run run = testbed.call(outline.inserter.routine->entry, outline.inserter.binding.settings(arguments), 0,
                           fill.runs.size() < kLeastNodes ? context.most_steps() : kMostCallSteps);
    if (!run.returned()) break;
    if (!signatures.insert(signature_of(run)).second) {
      fill.was_refused = signature_of(run) == signature_of(fill.runs.back());
      if (fill.was_refused) fill.runs.pop_back();
      break;
    }
    if (fill.early.size() < kLeastNodes) fill.early.push_back(testbed.save());
    fill.runs.push_back(std::move(run));
  }
  for (const Run& run : fill.runs) {
    for (const Access& access : run.accesses) fill.touched[access.address] = true;
  }
  return fill;
}

std::vector<Structure> explain_fill(const Context& context, const Structure& outline, const Fill& fill) {
  std::vector<Structure> found;
  if (fill.runs.size() < kLeastNodes) return found;
  const bool is_pool = outline.model == ModelKind::pool;
  std::vector<Series> all{{{}, outline.is_wide}};
  if (outline.caller_supplies) {
    for (unsigned slot = 0; slot < fill.runs.size(); ++slot)
      all[0].numbers.push_back(outline.handles.of(slot));
  } else {
    all = series_of(context, fill, is_pool);
  }
  LinkFinder finder(context, fill, found);
  for (const Series& series : all) {
    const std::size_t before = found.size();
    Structure structure = outline;
    structure.is_wide = series.is_wide;
    if (is_pool) {
      structure.new_node = *series.port;
      if (!is_low_byte_of_address(context.survey, fill, series, all) &&
          number_nodes(series.numbers, structure))
        found.push_back(structure);
    }
    // Equal values go to one end of a sorted list or the other.
    if (!is_pool && outline.inserter.meaning != "push_back") finder.find(structure, series.numbers, true);
    if (!is_pool && outline.inserter.meaning != "push_front") finder.find(structure, series.numbers, false);
    for (std::size_t at = before; at < found.size() && !outline.caller_supplies; ++at) {
      find_aliases(all, series.numbers, found[at]);
      doubt_capacity(fill, series.numbers.size(), found[at]);
    }
  }
  return found;
}

}  // namespace listcheck::detail::starter
