#include "models/nodeless.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "machine/descriptor/reading.hpp"
#include "models/arena.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kMostBlocks = 1024;
constexpr Number kMostSize = 0xFFFFFFFF;

class NodelessReader {
 public:
  explicit NodelessReader(DescriptorReading& reading)
      : names_(reading.names),
        descriptor_(reading.descriptor),
        spec_(descriptor_.spec),
        table_(reading.top.find(keys_of(spec_.model).name), keys_of(spec_.model)) {}

  void read() {
    if (spec_.model == ModelKind::allocator) {
      read_arena();
    } else {
      spec_.capacity = names_.number_in(table_.require("capacity", "how many it can hold"), 1, kMostNodes);
      read_limits(table_, names_, spec_);
      read_field("size", Field::live_count, {});
      spec_.model == ModelKind::sequence ? read_sequence() : read_table();
      note_untried_bits(descriptor_, table_, Field::value);
      note_untried_bits(descriptor_, table_, Field::key);
    }
    measure_fields(descriptor_);
    Handles& handles = descriptor_.handles;
    handles.nodes.resize(std::max(spec_.capacity, spec_.table_slots));
    std::iota(handles.nodes.begin(), handles.nodes.end(), Word{0});
    handles.nulls.resize(spec_.lists);
  }

 private:
  void read_field(std::string_view key, Field field, const Place& place) {
    if (const TomlEntry* entry = table_.find(key)) descriptor_.field(field) = names_.formula(*entry, place);
  }

  void read_sequence() {
    if (table_.find("item") != nullptr)
      table_.require("size", "how many items there are, which 'item' needs");
    read_field("item", Field::value, {.variables = {slot::kIndex}});
    if (const TomlEntry* order = table_.find("order"))
      spec_.any_order = choose<bool>(*order, {"exact", "any"});
    if (const TomlEntry* sorted = table_.find("sorted"))
      spec_.order = choose<Order>(*sorted, {"ascending", "descending"});
  }

  void read_table() {
    if (const TomlEntry* slots = table_.find("slots")) {
      spec_.table_slots = names_.number_in(*slots, 1, kMostNodes);
      if (spec_.table_slots < spec_.capacity)
        fail(*slots, fmt::format("{} cannot hold the {} entries that 'capacity' says",
                                 counted(spec_.table_slots, "slot"), spec_.capacity));
      table_.require("used", "whether the slot at 'index' holds an entry");
      table_.require("key", "the key in the slot at 'index'");
    } else {
      table_.forbid({"used", "key", "value"}, "needs 'slots': how many places 'index' runs over");
    }
    for (const auto& [key, field] :
         {std::pair("used", Field::used), std::pair("key", Field::key), std::pair("value", Field::value)})
      read_field(key, field, {.variables = {slot::kIndex}});
    if (const TomlEntry* duplicates = table_.find("duplicates"))
      spec_.duplicates = choose<Duplicates>(*duplicates, {"refuse", "replace"}, 1);
    if (const TomlEntry* bucket = table_.find("bucket"))
      descriptor_.bucket = names_.formula(*bucket, {.variables = {slot::kKey}});
    spec_.lists = buckets_of_table(spec_, descriptor_.bucket.has_value());
  }

  void read_arena() {
    const TomlEntry& range = table_.require("range", "the memory that it hands out, as \"from..to\"");
    std::vector<Block>& arena = descriptor_.handles.arena;
    for (const Range part : read_ranges(names_, &range)) {
      arena.push_back({part.first, part.size()});
      if (descriptor_.memory.writable) descriptor_.memory.writable->push_back(part);
    }
    if (arena.empty()) fail(range, "'range' is empty");
    std::sort(arena.begin(), arena.end(), [](Block one, Block other) { return one.address < other.address; });
    fail_on_fault(range, fault_in_arena(arena, {}));
    descriptor_.arena.line = range.line;
    read_bank(range);

    ArenaRules& rules = spec_.arena;
    const auto then_check = [&](const TomlEntry& entry) {
      fail_on_fault(entry, fault_in_arena(arena, rules));
    };
    if (const TomlEntry* sizes = table_.find("sizes")) {
      read_sizes(*sizes);
      then_check(*sizes);
    }
    if (const TomlEntry* largest = table_.find("largest")) {
      rules.largest = names_.number_in(*largest, 1, kMostSize);
      then_check(*largest);
    }
    if (const TomlEntry* slack = table_.find("slack")) rules.slack = names_.number_in(*slack, 0, kAddresses);
    if (const TomlEntry* align = table_.find("align")) rules.align = names_.number_in(*align, 1, kAddresses);

    // One more than can fit, so that a full arena is asked too.
    const Word blocks = bytes_in(arena) / std::max(rules.least_size, rules.align) + arena.size() + 1;
    spec_.capacity = static_cast<std::uint32_t>(std::min(blocks, kMostBlocks));
    spec_.when_full = WhenFull::grow;
  }

  void read_sizes(const TomlEntry& entry) {
    const RangeText ends = split_range(scalar_of(entry));
    const Number least = names_.number(entry, ends.first);
    const Number most = ends.last ? names_.number(entry, *ends.last) : least;
    if (most < least) fail(entry, fmt::format("'sizes' is empty: {} is above {}", least, most));
    if (least < 0 || most > kMostSize) fail(entry, "'sizes' must lie within 0..$FFFFFFFF");
    spec_.arena.least_size = static_cast<Word>(least);
    spec_.arena.most_size = static_cast<Word>(most);
  }

  // That of its labels, unless `bank` says.
  void read_bank(const TomlEntry& range) {
    const AddressSpace& space = descriptor_.hardware.space;
    std::optional<Location>& in_bank = descriptor_.arena.in_bank;
    if (const TomlEntry* bank = table_.find("bank")) {
      const std::vector<Block>& arena = descriptor_.handles.arena;
      const auto address = static_cast<std::uint16_t>(space.switched_at(arena.front().address) != nullptr
                                                          ? arena.front().address
                                                          : arena.back().end() - 1);
      const Number number = names_.number(*bank, scalar_of(*bank));
      if (space.switched_at(address) == nullptr)
        fail(*bank, "'bank' means nothing here: the arena is in no switched window");
      fail_on_fault(*bank, space.fault_in_bank(address, number));
      in_bank = space.in_bank(address, number);
      return;
    }
    for (const TomlEntry& item : items_of(&range)) {
      const BankedAddress start = names_.banked_address(item, split_range(item.text).first);
      if (!start.cell) continue;
      const Location here(start.address, *start.cell);
      if (in_bank && space.beside({&*in_bank, 1}, start.address) != here)
        fail(item, "an arena lies in one bank, and these labels are in two");
      in_bank = here;
    }
  }

  Names& names_;
  Descriptor& descriptor_;
  SubjectSpec& spec_;
  const Table table_;
};

}  // namespace

const TableKeys& keys_of(ModelKind model) {
  switch (model) {
    case ModelKind::sequence: return kSequenceKeys;
    case ModelKind::table: return kTableKeys;
    case ModelKind::allocator: return kArenaKeys;
    default: return kNodesKeys;
  }
}

void read_nodeless(DescriptorReading& reading) { NodelessReader(reading).read(); }

}  // namespace listcheck::detail
