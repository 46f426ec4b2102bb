#include "machine/starter/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "machine/starter/inputs.hpp"
#include "machine/starter/trials.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kNodesValued = 5;
constexpr std::size_t kMostCompared = 3;

struct Stored {
  Port port;
  Cells cells;
};

class ValueFinder {
 public:
  ValueFinder(const Context& context, const Structure& structure)
      : context_(context), bare_(structure), links_(structure.footprint()) {
    std::erase_if(bare_.inserter.binding.inputs, [&](const Input& input) {
      if (input.variable == Variable::value) stored_.push_back(input.port.low);
      return input.variable == Variable::value;
    });
    // Equal values go to one end, and which is learnt here.
    for (const Ties ties : {Ties::after, Ties::before}) {
      filling_ = structure;
      filling_.ties = ties;
      if (insert_some().size() >= kLeastNodes) break;
    }
    bare_.ties = filling_.ties;
    // What is stored in a node is an argument, and a 0 there might mark the node as free.
    for (const Place place : stored_) {
      const std::optional<Cells> cells = cells_for(place);
      if (!cells) continue;
      fields_.push_back({{place}, *cells});
      bare_.inserter.binding.constants.push_back({place, 1});
    }
  }

  const Structure& bare() const { return bare_; }

  // The arguments that the inserter stores in the node. Those of two bytes come first.
  std::vector<Structure> from_arguments() const {
    const std::vector<Stored>& bytes = fields_;
    std::vector<Stored> all;
    for (const Port& port : wide_ports(context_.testbed.cpu(), stored_, true)) {
      const auto low =
          std::find_if(bytes.begin(), bytes.end(), [&](auto& each) { return each.port.low == port.low; });
      const auto high =
          std::find_if(bytes.begin(), bytes.end(), [&](auto& each) { return each.port.low == port.high; });
      if (low == bytes.end() || high == bytes.end()) continue;
      const Cells cells{low->cells.low, high->cells.low};
      const Name* name = context_.survey.owner_of(high->cells.low.base);
      const Name* variable =
          port.low.kind == Place::Kind::memory ? context_.survey.label_at(port.low.at) : nullptr;
      if (cells.is_word() || (variable != nullptr && variable->extent == 2) ||
          (name != nullptr && name->has(meaning::kHigh)))
        all.push_back({port, cells});
    }
    all.insert(all.end(), bytes.begin(), bytes.end());
    std::vector<Structure> structures;
    for (const Stored& each : all) {
      Structure& structure = structures.emplace_back(bare_);
      structure.value = each.cells;
      Binding& binding = structure.inserter.binding;
      binding.inputs.push_back({Variable::value, each.port});
      std::erase_if(binding.constants,
                    [&](const Setting& constant) { return each.port.has(constant.place); });
      find_values_taken(structure);
      for (const Stored& word : all) {
        // Two bytes side by side on the stack are as likely to be two arguments.
        if (each.port.high || !word.port.high || !word.port.has(each.port.low) ||
            each.port.low.kind == Place::Kind::stack)
          continue;
        structure.doubts["nodes.value"] = fmt::format(
            "two bytes were stored, at {} and {} for the first node, and only one was compared. Write both "
            "if they are one number, with value_bits = 16 and both in 'set'",
            context_.survey.spell_address(word.cells.low.base),
            context_.survey.spell_address(word.cells.high->base));
      }
    }
    return structures;
  }

  // The fields that a routine reads of node after node, which are the subject's or the caller's to set.
  std::vector<Structure> from_comparison(const Routine& routine) const {
    constexpr std::uint8_t kAbsent = 0xEE;
    const std::vector<std::pair<Slot, Run>> nodes = insert_some();
    if (nodes.size() < kLeastNodes) return {};
    Arguments arguments;
    arguments[Variable::node] = std::min<std::size_t>(nodes.size(), bare_.capacity - 1);
    const SharedSnapshot memory = context_.testbed.save();
    std::map<Column, int> hits;
    for (const std::uint8_t other : {std::uint8_t{0}, kAbsent}) {
      std::vector<Setting> settings;
      for (const Place place : register_places(context_.testbed.cpu())) settings.push_back({place, other});
      for (const Setting& setting : bare_.inserter.binding.settings(arguments)) settings.push_back(setting);
      context_.testbed.restore(*memory);
      const Run run = context_.testbed.call(routine.entry, settings, 0, context_.most_steps());
      for (const Address address : run.read_before_written()) {
        const int step = bare_.node_step();
        for (const auto& node : nodes) {
          if (!links_[address]) ++hits[{static_cast<Address>(address - node.first * step), step}];
        }
      }
    }
    std::vector<std::pair<int, Column>> ranked;
    for (const auto& [column, count] : hits) {
      if (count >= 2) ranked.emplace_back(-count, column);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<Structure> structures;
    for (std::size_t i = 0; i < std::min(ranked.size(), kMostCompared); ++i) {
      Structure& structure = structures.emplace_back(bare_);
      structure.value = Cells{ranked[i].second};
      structure.value_source = bare_.caller_supplies ? ValueSource::caller : ValueSource::subject;
    }
    return structures;
  }

 private:
  // Every stored place gets 1, and `marked` gets kMark more.
  std::vector<std::pair<Slot, Run>> insert_some(std::optional<Place> marked = {}) const {
    Structure structure = filling_;
    for (Input& input : structure.inserter.binding.inputs) {
      if (input.variable == Variable::value && input.port.low == marked) input.numbering.first = kMark;
    }
    Trials trials(context_, structure);
    State state = trials.start();
    std::vector<std::pair<Slot, Run>> nodes;
    while (nodes.size() < std::min(kNodesValued, structure.capacity)) {
      Trial trial = trials.insert(state.model, 0, 1);
      if (!trial.behaved) break;
      nodes.emplace_back(trial.answer.node, std::move(trial.run));
    }
    return nodes;
  }

  // The column whose bytes follow that place.
  std::optional<Cells> cells_for(Place place) const {
    insert_some();
    const SharedSnapshot before = context_.testbed.save();
    const auto nodes = insert_some(place);
    std::vector<Sighting> sightings;
    for (const auto& [slot, run] : nodes) sightings.push_back({&run, slot, 1 + kMark});
    for (const Cells& cells : propose_cells(sightings, Seen::written, false)) {
      const auto follows = [&](const auto& node) {
        return cells.read(context_.testbed.memory(), node.first) == 1 + kMark &&
               cells.read(*before, node.first) == 1;
      };
      if (nodes.size() >= kLeastNodes && cells.low.step != 0 &&
          std::all_of(nodes.begin(), nodes.end(), follows))
        return cells;
    }
    return std::nullopt;
  }

  void find_values_taken(Structure& structure) const {
    Trials trials(context_, structure);
    const Cells& cells = *structure.value;
    State state = trials.start();
    const Trial first = trials.insert(state.model, 0);
    // A routine that looks at a node's value before it takes the node is looking for the mark of a free one.
    const std::vector<Address> read = first.run.read_before_written();
    const auto reads = [&](const Cells& field) {
      return std::binary_search(read.begin(), read.end(), field.low.at(first.answer.node));
    };
    // Where free nodes differ there, it is a free list that runs through them.
    if (first.behaved && !cells.high && !structure.caller_supplies && reads(cells) &&
        cells.read(*state.memory, 0) == cells.read(*state.memory, 1) &&
        cells.read(*state.memory, 1) == cells.read(*state.memory, 2))
      structure.free_value = cells.read(*state.memory, first.answer.node);
    std::vector<unsigned> refused;
    for (unsigned value = 0; value <= 0xFF; ++value) {
      if (value == structure.free_value) continue;
      state = trials.start();
      if (trials.insert(state.model, 0, value).behaved) {
        structure.values.push_back(static_cast<std::uint8_t>(value));
      } else {
        refused.push_back(value);
      }
    }
    if (refused.empty()) return;
    structure.doubts["nodes.value_bits"] = fmt::format(
        "{} of the 256 values, from {} to {}, are refused or stored otherwise. If that is meant, narrow them "
        "here "
        "or with 'requires'; if not, write 8",
        refused.size(), refused.front(), refused.back());
  }

  static constexpr int kMark = 2;

  const Context& context_;
  Structure bare_;     // with no value
  Structure filling_;  // with every stored place as one
  AddressSet links_;
  std::vector<Place> stored_;
  std::vector<Stored> fields_;
};

}  // namespace

std::vector<Structure> with_values(const Context& context, const Structure& structure,
                                   std::span<const Routine* const> routines) {
  const ValueFinder finder(context, structure);
  if (structure.model == ModelKind::pool) return {finder.bare()};
  std::vector<Structure> structures = finder.from_arguments();
  std::vector<const Routine*> comparing;
  bool has_order = false;
  for (const Routine* routine : routines) {
    const bool is_inserter = routine == structure.inserter.routine;
    for (const std::string_view meaning :
         is_inserter ? std::vector{structure.inserter.meaning} : routine->meanings) {
      if (compares_values(meaning)) comparing.push_back(routine);
      has_order |= keeps_order(meaning);
    }
  }
  std::stable_partition(structures.begin(), structures.end(),
                        [](auto& each) { return each.free_value.has_value(); });
  if (comparing.empty()) structures.resize(std::min<std::size_t>(structures.size(), 1));
  for (const Routine* routine : comparing) {
    if (structures.empty()) structures = finder.from_comparison(*routine);
  }
  // A value that cannot be followed must not stand in the way of the rest.
  if (structures.empty()) return {finder.bare()};
  if (!has_order) return structures;
  std::vector<Structure> ordered;
  for (Structure& each : structures) {
    for (const Order order : {Order::ascending, Order::descending}) {
      for (const Ties ties : {Ties::after, Ties::before}) {
        if (structure.inserter.meaning == "insert_sorted" && ties != finder.bare().ties) continue;
        each.order = order;
        each.ties = ties;
        ordered.push_back(each);
      }
    }
  }
  return ordered;
}

}  // namespace listcheck::detail::starter
