// Compiles a machine's files.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "machine/descriptor/machine_file.hpp"
#include "machine/expression/parser.hpp"
#include "machine/hardware/mapper.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr TableKeys kWindowKeys{"window", "[[window]]", "range shows writes select"};
constexpr TableKeys kViewKeys{"view", "'shows' or 'writes'", "when banks bank"};
constexpr TableKeys kWriteKeys{"write", "[[write]]", "memory port nextreg when set stores to_nextreg"};
constexpr TableKeys kReadKeys{"read", "[[read]]", "port when gives"};
constexpr std::size_t kMostMemories = 32, kMostRules = 256;
constexpr std::array<std::string_view, 3> kSpaceKeys{"memory", "port", "nextreg"};

using Leaves = std::map<std::string, Leaf, std::less<>>;

class MapperScope final : public Scope {
 public:
  explicit MapperScope(Leaves leaves) : leaves_(std::move(leaves)) {}

  Leaf resolve(std::string_view name, Spelling) override {
    if (const auto found = leaves_.find(lower_case(name)); found != leaves_.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& each : leaves_) names.push_back(each.first);
    throw ExpressionError(
        fmt::format("unknown name {}; here there are {}", in_quotes(name), join(names, ", ")));
  }

 private:
  Leaves leaves_;
};

class HardwareReader {
 public:
  explicit HardwareReader(std::span<const Image> images) : images_(images) {
    Number mapper = -1, ram_size = 0;
    for (const Image& image : images) {
      if (!image.whole.mapper) continue;
      mapper = *image.whole.mapper;
      ram_size = image.whole.ram_size;
    }
    constants_ = {{"mapper", Leaf::constant(mapper)},
                  {"ram_size", Leaf::constant(ram_size)},
                  {"rom_size", Leaf::constant(0)}};
    hardware_.space.add(Banks{"nothing", Banks::Kind::nothing, kAddresses, 1});
  }

  void read(const Table& top) {
    if (const TomlEntry* decimal = top.find("decimal")) hardware_.has_decimal = truth_of(*decimal);
    for (const TomlEntry& item : items_of(top.find("io"))) hardware_.io.push_back(range(item));
    if (const TomlEntry* ram = top.find("work_ram")) hardware_.work_ram = range(*ram);
    for (const TomlEntry& entry : members_of(top.find("registers"))) read_register(entry);
    for (const TomlEntry& entry : members_of(top.find("banks"))) read_banks(entry);
    for (const TomlEntry& entry : items_of(top.find("window"))) read_window(entry);
    for (const TomlEntry& entry : items_of(top.find("write")))
      hardware_.on_write.push_back(read_write_rule(entry));
    for (const TomlEntry& entry : items_of(top.find("read")))
      hardware_.on_read.push_back(read_read_rule(entry));
    for (const Hardware::Write& write : read_writes(top.find("start"), constants_))
      hardware_.start.push_back(
          {write.space, write.address, static_cast<std::uint8_t>(write.value.constant().value_or(0))});
  }

  Hardware finish() {
    AddressSpace& space = hardware_.space;
    space.settle(Mapper(hardware_).selected());
    for (std::size_t index = 0; index < space.windows().size(); ++index) {
      const Window& window = space.windows()[index];
      Mapper mapper(hardware_);
      mapper.select(window.range.first, 0);
      const Location shown = mapper.reads().at(window.range.first);
      if (!hardware_.wiring[index].select.empty() && space.memory_of(shown) == &space.banks_of(window))
        space.settle(index, space.bank_of(shown).value_or(0));
    }
    return std::move(hardware_);
  }

 private:
  // The names that a register, and perhaps a variable of the place, add to the constants.
  Leaves names(std::initializer_list<std::pair<const char*, std::uint32_t>> variables = {}) const {
    Leaves all = constants_;
    for (std::uint32_t index = 0; index < registers_.size(); ++index)
      all[registers_[index]] = Leaf::variable(index);
    for (const auto& [name, slot] : variables) all[name] = Leaf::variable(slot);
    return all;
  }

  static Expression compile(const TomlEntry& entry, std::string_view text, Leaves leaves) {
    MapperScope scope(std::move(leaves));
    try {
      Expression expression = parse_expression(text, scope);
      if (expression.bytes_read() != 0) throw ExpressionError("a mapper reads its registers, and no memory");
      return expression;
    } catch (const ExpressionError& error) {
      fail_within(entry, error.what());
    }
  }

  static Expression compile(const TomlEntry& entry, Leaves leaves) {
    return compile(entry, scalar_of(entry), std::move(leaves));
  }

  std::uint32_t number(const TomlEntry& entry, std::string_view text, Number most) const {
    const Number value = compile(entry, text, constants_).constant().value_or(-1);
    if (value < 0 || value > most)
      fail_within(entry, fmt::format("{} is not from 0 to ${:X}", in_quotes(trim(text)), most));
    return static_cast<std::uint32_t>(value);
  }

  Range range(const TomlEntry& entry) const {
    const std::string_view text = scalar_of(entry);
    const RangeText ends = split_range(text);
    const auto first = static_cast<std::uint16_t>(number(entry, ends.first, 0xFFFF));
    const auto last = ends.last ? static_cast<std::uint16_t>(number(entry, *ends.last, 0xFFFF)) : first;
    if (first > last) fail(entry, "the range " + in_quotes(text) + " runs backward");
    return {first, last};
  }

  void read_register(const TomlEntry& entry) {
    const std::string name = lower_case(entry.key);
    if (names({{"address", 0}, {"value", 0}, {"again", 0}, {"bank", 0}}).contains(name))
      fail(entry, "the name " + in_quotes(name) + " is taken");
    if (registers_.size() == kMostRegisters) fail_past_limit(entry, "registers", kMostRegisters);
    registers_.push_back(name);
    hardware_.registers.push_back(static_cast<std::uint8_t>(number(entry, scalar_of(entry), 0xFF)));
  }

  // A cartridge is as large as its image; one in pieces, a power of two that holds them all.
  std::size_t banks_in_cartridge(const Banks& banks) const {
    std::size_t count = banks.count;
    for (const Image& image : images_) {
      const bool is_held = std::count(banks.holds.begin(), banks.holds.end(), kind_of(image.format)) != 0;
      if (is_held && !image.whole.parts.empty())
        return (image.whole.parts.back().offset + image.whole.parts.back().bytes.size() + banks.size - 1) /
               banks.size;
      for (const Segment& segment : image.segments) {
        if (segment.bank)
          count = std::max(count, std::bit_ceil(*segment.bank + (segment.address % banks.size +
                                                                 segment.bytes.size() + banks.size - 1) /
                                                                    banks.size));
      }
    }
    return count;
  }

  void read_banks(const TomlEntry& entry) {
    const Table table(&entry, kBanksKeys);
    const TomlEntry& size = table.require("size", "the bytes in each bank");
    const TomlEntry& count = table.require("count", "how many banks there are");
    Banks banks{.name = lower_case(entry.key),
                .kind = choose<Banks::Kind>(table.require("kind", "ram, rom or io"), {"ram", "rom", "io"}),
                .size = number(size, scalar_of(size), kAddresses),
                .count = number(count, scalar_of(count), kAddresses)};
    if (!std::has_single_bit(banks.size) || banks.size < kPageSize)
      fail(size, "a bank's 'size' is a power of two from $100 to $10000");
    constexpr std::array<std::string_view, 6> kKinds{"raw", "gb", "nes", "sms", "nex", "sna"};
    for (const TomlEntry& item : items_of(table.find("holds")))
      banks.holds.emplace_back(kKinds[choice_of(item, kKinds)]);
    const bool is_cartridge = banks.kind == Banks::Kind::rom && !banks.holds.empty();
    const std::size_t wanted = is_cartridge ? banks_in_cartridge(banks) : banks.count;
    if (find_memory(banks.name)) fail(entry, "the name " + in_quotes(banks.name) + " is taken");
    if (hardware_.space.memories().size() > kMostMemories ||
        hardware_.space.cells() + wanted * banks.size > kMostCells - kAddresses) {
      fail(entry, fmt::format("with {} of {}, the machine is past the limit of {} memories or 15 MiB",
                              counted(wanted, "bank"), in_quotes(banks.name), kMostMemories));
    }
    banks.count = static_cast<std::uint32_t>(wanted);
    if (is_cartridge) constants_["rom_size"] = Leaf::constant(Number{banks.count} * banks.size);
    hardware_.space.add(std::move(banks));
  }

  std::optional<std::uint8_t> find_memory(std::string_view name) const {
    const std::span<const Banks> all = hardware_.space.memories();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Banks& banks) { return same_ignoring_case(banks.name, name); });
    return found == all.end() ? std::nullopt : std::optional(static_cast<std::uint8_t>(found - all.begin()));
  }

  std::vector<Hardware::View> read_views(const TomlEntry* list, Window& window,
                                         Hardware::Wiring& wiring) const {
    std::vector<Hardware::View> views;
    for (const TomlEntry& item : items_of(list)) {
      const Table table(&item, kViewKeys);
      Hardware::View view;
      if (const TomlEntry* when = table.find("when")) view.when = compile(*when, names());
      if (const TomlEntry* bank = table.find("bank")) view.bank = compile(*bank, names());
      if (const TomlEntry* banks = table.find("banks")) {
        const std::optional<std::uint8_t> memory = find_memory(trim(text_of(*banks)));
        if (!memory) fail(*banks, "[banks] has no " + in_quotes(banks->text));
        view.memory = window.numbered = *memory;
      }
      for (std::uint32_t reg = 0; reg < registers_.size(); ++reg) {
        if (view.when.uses(reg) || view.bank.uses(reg)) wiring.registers |= RegisterSet{1} << reg;
      }
      if (hardware_.space.memories()[view.memory].count == 0) continue;
      if (view.memory != AddressSpace::kNothing &&
          std::count(window.memories.begin(), window.memories.end(), view.memory) == 0)
        window.memories.push_back(view.memory);
      views.push_back(std::move(view));
    }
    return views;
  }

  void read_window(const TomlEntry& entry) {
    const Table table(&entry, kWindowKeys);
    const TomlEntry& written = table.require("range", "its addresses, such as \"$8000..$BFFF\"");
    Window window{.range = range(written)};
    if (window.range.first % kPageSize != 0 || window.range.size() % kPageSize != 0)
      fail(written, "a window begins at a multiple of $100, and ends just before one");
    for (const Window& other : hardware_.space.windows()) {
      if (other.range.first > window.range.last || other.range.last < window.range.first) continue;
      fail(written,
           fmt::format("this window overlaps that at ${:04X}..${:04X}", other.range.first, other.range.last));
    }
    if (hardware_.wiring.size() == kMostWindows) fail_past_limit(entry, "windows", kMostWindows);
    Hardware::Wiring& wiring = hardware_.wiring.emplace_back();
    wiring.writes = read_views(table.find("writes"), window, wiring);
    wiring.reads =
        read_views(&table.require("shows", "such as { banks = \"rom\", bank = \"page\" }"), window, wiring);
    wiring.select = read_writes(table.find("select"), names({{"bank", mapper_slot::kBank}}));
    window.is_switched = wiring.registers != 0;
    hardware_.space.add(std::move(window));
  }

  // "byte[address]" = value, or a list of values that are written in turn.
  std::vector<Hardware::Write> read_writes(const TomlEntry* table, const Leaves& leaves) const {
    std::vector<Hardware::Write> writes;
    for (const TomlEntry& entry : members_of(table)) {
      const std::string key = lower_case(trim(entry.key));
      const std::size_t open = key.find('[');
      const std::string_view word = trim(std::string_view(key).substr(0, open));
      if (open == std::string::npos || !key.ends_with(']') ||
          (word != "byte" && word != "port" && word != "nextreg"))
        fail(entry, in_quotes(entry.key) + " is no place: write byte[...], port[...] or nextreg[...]");
      const Space space = word == "byte" ? Space::memory : word == "port" ? Space::port : Space::nextreg;
      const auto address =
          static_cast<std::uint16_t>(number(entry, key.substr(open + 1, key.size() - open - 2), 0xFFFF));
      for (const TomlEntry& item : items_of(&entry))
        writes.push_back({space, address, compile(item, leaves)});
    }
    return writes;
  }

  Hardware::Rule read_rule(const TomlEntry& entry, const Table& table, const Leaves& leaves) const {
    if (hardware_.on_write.size() + hardware_.on_read.size() == kMostRules)
      fail_past_limit(entry, "rules", kMostRules);
    const auto is_given = [&](std::string_view key) { return table.find(key) != nullptr; };
    if (std::count_if(kSpaceKeys.begin(), kSpaceKeys.end(), is_given) != 1)
      fail(entry, "a rule has one of 'memory', 'port' and 'nextreg', with the addresses that it answers");
    const auto* key = std::find_if(kSpaceKeys.begin(), kSpaceKeys.end(), is_given);
    Hardware::Rule rule{static_cast<Space>(key - kSpaceKeys.begin()), range(*table.find(*key))};
    if (const TomlEntry* when = table.find("when")) rule.when = compile(*when, leaves);
    return rule;
  }

  Hardware::Rule read_write_rule(const TomlEntry& entry) const {
    const Table table(&entry, kWriteKeys);
    const Leaves leaves = names(
        {{"address", mapper_slot::kAddress}, {"value", mapper_slot::kValue}, {"again", mapper_slot::kAgain}});
    Hardware::Rule rule = read_rule(entry, table, leaves);
    if (rule.space != Space::memory) table.forbid({"stores"}, "is for a register in memory");
    if (rule.space != Space::port) table.forbid({"to_nextreg"}, "is for a port");
    if (const TomlEntry* stores = table.find("stores")) rule.value = compile(*stores, leaves);
    if (const TomlEntry* number = table.find("to_nextreg")) {
      table.forbid({"set"}, "cannot stand beside 'to_nextreg'");
      rule.nextreg = compile(*number, leaves);
    }
    for (const TomlEntry& each : members_of(table.find("set"))) {
      const auto reg = static_cast<std::size_t>(
          std::find(registers_.begin(), registers_.end(), lower_case(each.key)) - registers_.begin());
      if (reg == registers_.size()) fail(each, "[registers] has no " + in_quotes(each.key));
      if (std::any_of(rule.set.begin(), rule.set.end(),
                      [reg](const auto& other) { return other.first == reg; }))
        fail(each, in_quotes(each.key) + " is given twice");
      rule.set.emplace_back(reg, compile(each, leaves));
    }
    return rule;
  }

  Hardware::Rule read_read_rule(const TomlEntry& entry) const {
    const Table table(&entry, kReadKeys);
    const Leaves leaves = names({{"address", mapper_slot::kAddress}});
    Hardware::Rule rule = read_rule(entry, table, leaves);
    rule.value = compile(table.require("gives", "the byte that is read"), leaves);
    return rule;
  }

  std::span<const Image> images_;
  Hardware hardware_;
  Leaves constants_;
  std::vector<std::string> registers_;
};

}  // namespace

Hardware read_hardware(std::span<const MachineFile::Part> parts, std::span<const Image> images) {
  HardwareReader reader(images);
  for (const MachineFile::Part& part : parts) {
    try {
      reader.read(Table(&part.document, kMachineKeys));
    } catch (const Mistake& mistake) {
      throw InputError(part.file, mistake.line, mistake.cause);
    }
  }
  return reader.finish();
}

}  // namespace listcheck::detail
