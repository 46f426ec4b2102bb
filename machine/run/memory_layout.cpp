#include "machine/run/memory_layout.hpp"

#include <cctype>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <set>

#include "machine/descriptor/reading.hpp"
#include "machine/run/fields.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// The furthest that a field's first byte lies from the name of its array.
constexpr std::int64_t kLongestOffset = 256;
// How much is taken for code after a routine that [boot] copies into place.
constexpr std::uint32_t kCopiedCode = 256;

// Where the kind of memory changes in every machine that has the CPU.
std::vector<std::uint32_t> fixed_edges(Cpu cpu) {
  if (is_6502(cpu)) return {0x100, 0x200};
  if (cpu == Cpu::sm83) return {0x8000, 0xA000, 0xC000, 0xE000, 0xFE00, 0xFF00, 0xFF80};
  return {};
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : text) {
    const bool is_of_name = std::isalnum(static_cast<unsigned char>(c)) != 0 ||
                            std::string_view("_.@$").find(c) != std::string_view::npos;
    if (is_of_name || (c == ':' && text.find("::") != std::string_view::npos)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// Of the names in a field, the one nearest below a byte that it reads is that byte's array.
void sort_names(const Descriptor& descriptor, const Formula& field, std::span<const Location> first_cell,
                MemoryLayout& layout) {
  std::vector<std::pair<std::int64_t, std::string>> names;
  for (std::string& word : words_of(field.text)) {
    if (const Lookup lookup = descriptor.symbols.find(word))
      names.emplace_back(lookup.value, std::move(word));
  }
  std::sort(names.rbegin(), names.rend());
  for (const Location cell : first_cell) {
    const std::uint16_t address = cell.address();
    const auto base =
        std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.first <= address; });
    if (base == names.end() || base->first < 0) continue;
    // In `node + next`, the name is only an offset.
    if (address - base->first > std::min(kLongestOffset, base->first)) continue;
    layout.bases.push_back(base->second);
    if (const auto at = descriptor.hardware.space.beside({&cell, 1}, base->first))
      layout.uses.emplace_back(base->second, *at);
  }
  for (const auto& [value, name] : names) {
    if (value < kLongestOffset && !field.value.follows_pointer()) layout.numbers.push_back(name);
  }
}

void add_areas(const Descriptor& descriptor, const Memory& memory, MemoryLayout& layout) {
  const AddressSpace& space = descriptor.hardware.space;
  std::pair<bool, Memory::Region> before;
  for (std::uint32_t page = 0; page < space.cells(); page += kPageSize) {
    const Memory::Cell* cells = memory.cells() + page;
    const bool is_empty =
        (std::accumulate(cells, cells + kPageSize, Memory::Cell{0}, std::bit_or<Memory::Cell>()) &
         Memory::kLoaded) == 0;
    const Location first = space.locate(Physical{page});
    // Most of a large machine is banks with nothing in them.
    for (std::uint32_t offset = 0;
         offset < (is_empty && space.switched_at(first.address()) != nullptr ? 1 : kPageSize); ++offset) {
      const Location at(first.address(), first.cell() + offset);
      const std::pair kind(memory.has(at, Memory::kLoaded), memory.region(at));
      const bool changes = std::exchange(before, kind) != kind;
      if (changes || kind.first) layout.bytes[at] = {.begins_area = changes, .is_loaded = kind.first};
    }
  }
  for (const std::uint32_t edge : fixed_edges(descriptor.cpu))
    layout.bytes[descriptor.resting.at(edge)].begins_area = true;
  for (const Banks& banks : space.memories()) {
    for (std::uint32_t bank = 0; bank < banks.count; ++bank)
      layout.bytes[banks.first + std::int64_t{bank} * banks.size].begins_area = true;
  }
}

void add_fields(const Descriptor& descriptor, const Memory& memory, MemoryLayout& layout) {
  Fields fields(descriptor);
  for (const Field field : kAllFields) {
    const std::optional<Formula>& formula = descriptor.field(field);
    const std::uint32_t cells = descriptor.spec.cells_of(field);
    if (!formula || cells == 0) continue;
    const std::vector<Location> first = fields.addresses(memory, field, 0);
    sort_names(descriptor, *formula, first, layout);
    if (formula->value.follows_pointer()) continue;
    // Reserved nodes come last, and may lie anywhere.
    const std::uint32_t count = is_node_field(field) ? descriptor.spec.capacity : cells;
    const std::vector<Location> last = fields.addresses(memory, field, count - 1);
    for (std::size_t byte = 0; byte < first.size(); ++byte) {
      // What lies between the nodes of one bank and those of the next is not theirs.
      if (descriptor.hardware.space.bank_of(first[byte]) != descriptor.hardware.space.bank_of(last[byte]))
        continue;
      const auto [low, high] = std::minmax<std::int64_t>({index_of(first[byte]), index_of(last[byte])});
      // The rest of the first and the last record.
      const std::int64_t rest = count > 1 ? std::max<std::int64_t>((high - low) / (count - 1), 1) - 1 : 0;
      for (std::int64_t at = std::max<std::int64_t>(low - rest - (count > 1 ? 1 : 0), 0);
           at <= high + rest && at < descriptor.hardware.space.cells() && high - low < Number{kAddresses};
           ++at)
        layout.bytes[static_cast<Physical>(at)].is_described = true;
    }
  }
  const Number handle = descriptor.handle(0);
  if (handle >= kLongestOffset && handle < Number{kAddresses} &&
      layout.bytes.get(descriptor.resting.at(handle)).is_described)
    layout.places.push_back(descriptor.resting.at(handle));
}

void add_routines(const Descriptor& descriptor, const Procedure& procedure, MemoryLayout& layout) {
  for (const Routine& step : procedure.steps) {
    const std::optional<Location> entry = descriptor.entry_of(step);
    if (!entry) continue;
    layout.routines.push_back(*entry);
    layout.uses.emplace_back(trim(step.call->text), *entry);
    if (layout.bytes.get(*entry).is_loaded) continue;
    for (std::uint32_t offset = 0; offset < kCopiedCode; ++offset)
      layout.bytes[entry->cell() + offset].is_loaded = true;
  }
}

// Decides which cell a label or a line is of. No name is better than one from a bank that is not there.
class Placer {
 public:
  Placer(const Descriptor& descriptor, const MemoryLayout& layout) : descriptor_(descriptor) {
    for (const auto& [name, at] : layout.uses) {
      const Symbol* label = descriptor.symbols.find(name).symbol;
      if (label != nullptr && label->value == at.address()) note_use(*label, at);
    }
    for (const Image& image : descriptor.images) {
      const auto is_its = [&](const Output& output) {
        return image.origin && std::filesystem::path(output.name).filename() == image.name;
      };
      const std::span<const Output> outputs = descriptor.symbols.outputs();
      const auto found = std::find_if(outputs.begin(), outputs.end(), is_its);
      if (found != outputs.end()) linked_.emplace_back(found - outputs.begin() + 1, &image.segments.front());
      mapped_.insert(mapped_.end(), image.whole.mapped.begin(), image.whole.mapped.end());
    }
  }

  std::optional<Physical> operator()(std::uint16_t address, const Paging& paging) const {
    if (const auto bank = bank_of(address, paging, space_))
      return space_.fault_in_bank(address, *bank).empty()
                 ? std::optional(space_.in_bank(address, *bank).cell())
                 : std::nullopt;
    const Window* window = space_.switched_at(address);
    bool is_of_other_file = false;
    for (const auto& [output, segment] : linked_) {
      if (paging.output == 0 || address < segment->address ||
          address - segment->address >= std::ssize(segment->bytes))
        continue;
      if (output == paging.output)
        return segment->bank
                   ? space_.in_bank(segment->address, *segment->bank).cell() + (address - segment->address)
                   : space_.at_power_on().cell(address);
      is_of_other_file = true;
    }
    if (is_of_other_file || (!descriptor_.hardware.is_given() && is_paged_out(address, paging)))
      return std::nullopt;
    // One without a bank is in that of the descriptor's other such labels, if they agree.
    const auto used = used_.find(window);
    if (used == used_.end()) return descriptor_.resting.cell(address);
    return used->second.size() == 1
               ? std::optional(space_.beside({&*used->second.begin(), 1}, address)->cell())
               : std::nullopt;
  }

 private:
  // Of a cartridge, where a symbol file does not say.
  static constexpr std::uint32_t kUsualPage = 0x4000;

  static std::optional<std::uint64_t> offset_of(std::uint16_t address, const Paging& paging) {
    if (!paging.page || (paging.page_size == 0 && *paging.page == 0)) return std::nullopt;
    const std::uint32_t size = paging.page_size != 0 ? paging.page_size : kUsualPage;
    return std::uint64_t{*paging.page} * size + address % size;
  }

  void note_use(const Symbol& label, Location at) {
    if (const Window* window = space_.switched_at(at.address()); window != nullptr && !label.bank)
      used_[window].insert(*space_.beside({&at, 1}, window->range.first));
    const std::optional<std::uint64_t> offset = offset_of(at.address(), label.paging);
    const std::uint32_t size = label.paging.page_size != 0 ? label.paging.page_size : kUsualPage;
    const auto first = static_cast<std::uint16_t>(at.address() - at.address() % size);
    if (offset)
      in_use_.push_back({{first, static_cast<std::uint16_t>(first + size - 1)},
                         static_cast<std::uint32_t>(*offset - at.address() % size)});
  }

  // Without a machine, the pages that are in are those of the descriptor's labels, or else those of the
  // image.
  bool is_paged_out(std::uint16_t address, const Paging& paging) const {
    const std::optional<std::uint64_t> offset = offset_of(address, paging);
    for (const std::vector<WholeImage::Mapped>* all : {&in_use_, &mapped_}) {
      const auto covers = [&](const WholeImage::Mapped& each) { return each.range.has(address); };
      if (!offset || std::none_of(all->begin(), all->end(), covers)) continue;
      return std::none_of(all->begin(), all->end(), [&](const WholeImage::Mapped& each) {
        return covers(each) && *offset == each.offset + address - each.range.first;
      });
    }
    return false;
  }

  const Descriptor& descriptor_;
  const AddressSpace& space_ = descriptor_.hardware.space;
  std::vector<std::pair<std::uint32_t, const Segment*>> linked_;  // the images that are the linker's outputs
  std::vector<WholeImage::Mapped> in_use_, mapped_;
  std::map<const Window*, std::set<Location>> used_;  // the first cell of each bank
};

}  // namespace

MemoryLayout memory_layout_of(const Descriptor& descriptor) {
  const auto memory = std::make_unique<Memory>();
  memory->load(descriptor);
  MemoryLayout layout{.bytes = CellMap(MemoryLayout::Byte{.is_loaded = false}),
                      .has_zero_page = is_6502(descriptor.cpu)};
  add_areas(descriptor, *memory, layout);
  add_fields(descriptor, *memory, layout);
  add_routines(descriptor, descriptor.init, layout);
  for (const Procedure& procedure : descriptor.procedures) add_routines(descriptor, procedure, layout);
  for (const Stub& stub : descriptor.stubs) layout.places.push_back(descriptor.resting.at(stub.place));
  layout.place = Placer(descriptor, layout);
  return layout;
}

}  // namespace listcheck::detail
