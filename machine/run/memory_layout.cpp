#include "machine/run/memory_layout.hpp"

#include <cctype>
#include <memory>

#include "machine/run/fields.hpp"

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
void sort_names(const Descriptor& descriptor, const Formula& field, std::span<const std::uint16_t> first_cell,
                MemoryLayout& layout) {
  std::vector<std::pair<std::int64_t, std::string>> names;
  for (std::string& word : words_of(field.text)) {
    if (const Lookup lookup = descriptor.symbols.find(word))
      names.emplace_back(lookup.value, std::move(word));
  }
  std::sort(names.rbegin(), names.rend());
  for (const std::uint16_t address : first_cell) {
    const auto base =
        std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.first <= address; });
    if (base == names.end() || base->first < 0) continue;
    // In `node + next`, the name is only an offset.
    if (address - base->first <= std::min(kLongestOffset, base->first)) layout.bases.push_back(base->second);
  }
  for (const auto& [value, name] : names) {
    if (value < kLongestOffset && !field.value.follows_pointer()) layout.numbers.push_back(name);
  }
}

void add_fields(const Descriptor& descriptor, const Memory& memory, MemoryLayout& layout) {
  Fields fields(descriptor);
  for (const Field field : kAllFields) {
    const std::optional<Formula>& formula = descriptor.field(field);
    const std::uint32_t cells = descriptor.spec.cells_of(field);
    if (!formula || cells == 0) continue;
    const std::vector<std::uint16_t> first = fields.addresses(memory, field, 0);
    sort_names(descriptor, *formula, first, layout);
    if (formula->value.follows_pointer()) continue;
    // Reserved nodes come last, and may lie anywhere.
    const std::uint32_t count = is_node_field(field) ? descriptor.spec.capacity : cells;
    const std::vector<std::uint16_t> last = fields.addresses(memory, field, count - 1);
    for (std::size_t byte = 0; byte < first.size(); ++byte) {
      const auto [low, high] = std::minmax<std::int64_t>({first[byte], last[byte]});
      // The rest of the first and the last record.
      const std::int64_t rest = count > 1 ? std::max<std::int64_t>((high - low) / (count - 1), 1) - 1 : 0;
      for (std::int64_t at = std::max<std::int64_t>(low - rest - (count > 1 ? 1 : 0), 0);
           at <= high + rest && at < Number{kAddresses}; ++at)
        layout.bytes[at].is_described = true;
    }
  }
  if (descriptor.first >= kLongestOffset && descriptor.first < Number{kAddresses} &&
      layout.bytes[descriptor.first].is_described)
    layout.places.push_back(static_cast<std::uint16_t>(descriptor.first));
}

void add_routines(const Procedure& procedure, MemoryLayout& layout) {
  for (const Routine& step : procedure.steps) {
    const std::optional<Number> call = step.address();
    if (!call) continue;
    const auto address = static_cast<std::uint16_t>(*call);
    layout.routines.push_back(address);
    if (layout.bytes[address].is_loaded) continue;
    for (std::uint32_t at = address; at < std::min<std::uint32_t>(address + kCopiedCode, kAddresses); ++at)
      layout.bytes[at].is_loaded = true;
  }
}

}  // namespace

MemoryLayout memory_layout_of(const Descriptor& descriptor) {
  const auto memory = std::make_unique<Memory>();
  memory->load(descriptor);
  MemoryLayout layout{.has_zero_page = is_6502(descriptor.cpu)};
  const std::vector<std::uint32_t> edges = fixed_edges(descriptor.cpu);
  const auto kind_at = [&](std::uint16_t address) {
    return std::pair(memory->has(address, Memory::kLoaded), memory->region(address));
  };
  std::uint16_t area = 0;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    if (kind_at(address) != kind_at(address - 1) || std::count(edges.begin(), edges.end(), address) != 0)
      ++area;
    layout.bytes[address] = {.area = area, .is_loaded = kind_at(address).first};
  }
  add_fields(descriptor, *memory, layout);
  add_routines(descriptor.init, layout);
  for (const Procedure& procedure : descriptor.procedures) add_routines(procedure, layout);
  for (const Stub& stub : descriptor.stubs) layout.places.push_back(stub.address);
  return layout;
}

}  // namespace listcheck::detail
