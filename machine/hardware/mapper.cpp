#include "machine/hardware/mapper.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

const Hardware& no_hardware() {
  static const Hardware none;
  return none;
}

}  // namespace

Mapper::Mapper() : Mapper(no_hardware()) {}

Mapper::Mapper(const Hardware& hardware) : hardware_(&hardware) {
  std::copy(hardware.registers.begin(), hardware.registers.end(), slots_.begin());
  for (std::size_t window = 0; window < hardware.wiring.size(); ++window) remap_window(window);
}

inline const Hardware::View* Mapper::view_of(const std::vector<Hardware::View>& views) const {
  for (const Hardware::View& view : views) {
    if (view.when(frame()) != 0) return &view;
  }
  return nullptr;
}

inline Mapper::Showing Mapper::showing(Range range, const Hardware::View* view) const {
  const Banks& banks = hardware_->space.memories()[view != nullptr ? view->memory : AddressSpace::kNothing];
  return {banks.cell(range, view != nullptr ? view->bank(frame()) : 0, range.first), banks.size};
}

inline void Mapper::show(PageTable& table, Range range, Showing showing) {
  std::uint32_t* const first = table.offsets.data() + range.first / kPageSize;
  const std::uint32_t pages = range.size() / kPageSize, offset = index_of(showing.first) - range.first;
  if (range.size() <= showing.size) [[likely]] {
    // Blocks of a constant size take a few vector stores, without a loop's set-up.
    constexpr std::uint32_t kBlock = 32;
    std::uint32_t page = 0;
    for (; page + kBlock <= pages; page += kBlock) std::fill_n(first + page, kBlock, offset);
    if (page != pages) std::fill(first + page, first + pages, offset);
    return;
  }
  // A window that is larger than its bank repeats it.
  for (std::uint32_t page = 0; page < pages; ++page)
    first[page] = offset - (page * kPageSize & ~(showing.size - 1));
}

inline void Mapper::remap_window(std::size_t window) {
  const Hardware::Wiring& wiring = hardware_->wiring[window];
  const Range range = hardware_->space.windows()[window].range;
  const Showing read = showing(range, view_of(wiring.reads));
  shown_[window] = read.first;
  show(reads_, range, read);
  if (const Hardware::View* written = view_of(wiring.writes))
    return show(writes_, range, showing(range, written));
  const std::uint32_t first = range.first / kPageSize;
  std::memcpy(&writes_.offsets[first], &reads_.offsets[first],
              range.size() / kPageSize * sizeof(std::uint32_t));
}

void Mapper::remap(RegisterSet changed) {
  std::size_t window = 0;
  for (const Hardware::Wiring& wiring : hardware_->wiring) {
    if ((wiring.registers & changed) != 0) remap_window(window);
    ++window;
  }
}

PageTable Mapper::selected() const {
  PageTable table = reads_;
  for (std::size_t window = 0; window < hardware_->wiring.size(); ++window) {
    const std::vector<Hardware::View>& views = hardware_->wiring[window].reads;
    const Range range = hardware_->space.windows()[window].range;
    if (view_of(views) == nullptr && !views.empty()) show(table, range, showing(range, &views.back()));
  }
  return table;
}

void Mapper::put(std::uint32_t reg, std::uint8_t byte) {
  if (slots_[reg] == byte) return;
  slots_[reg] = byte;
  remap(RegisterSet{1} << reg);
}

inline const Hardware::Rule* Mapper::rule_for(const std::vector<Hardware::Rule>& rules, Space space,
                                              std::uint16_t address) {
  slots_[mapper_slot::kAddress] = address;
  for (const Hardware::Rule& rule : rules) {
    if (rule.space == space && rule.range.has(address) && rule.when(frame()) != 0) return &rule;
  }
  return nullptr;
}

Mapper::Effect Mapper::write(BusWrite write, bool is_again) {
  slots_[mapper_slot::kValue] = write.byte;
  slots_[mapper_slot::kAgain] = is_again ? 1 : 0;
  const Hardware::Rule* rule = rule_for(hardware_->on_write, write.space, write.address);
  if (rule == nullptr) return {};
  if (rule->nextreg) {
    const auto number = static_cast<std::uint8_t>((*rule->nextreg)(frame()));
    return this->write({Space::nextreg, number, write.byte});
  }
  Effect effect{.is_taken = true, .is_stored = rule->value.has_value()};
  if (rule->value) effect.stored = static_cast<std::uint8_t>((*rule->value)(frame()));
  std::array<std::uint8_t, kMostRegisters> values;
  std::size_t next = 0;
  for (const auto& each : rule->set) values[next++] = static_cast<std::uint8_t>(each.second(frame()));
  next = 0;
  for (const auto& each : rule->set) {
    if (slots_[each.first] != values[next]) effect.changed |= RegisterSet{1} << each.first;
    slots_[each.first] = values[next++];
  }
  if (effect.changed != 0) remap(effect.changed);
  return effect;
}

std::optional<std::uint8_t> Mapper::read_port(std::uint16_t port) {
  const Hardware::Rule* rule = rule_for(hardware_->on_read, Space::port, port);
  if (rule == nullptr) return std::nullopt;
  return static_cast<std::uint8_t>((*rule->value)(frame()));
}

void Mapper::selection(std::uint16_t address, std::uint32_t bank, std::vector<BusWrite>& writes) {
  const AddressSpace& space = hardware_->space;
  slots_[mapper_slot::kBank] = bank;
  writes.clear();
  for (const Hardware::Write& each :
       hardware_->wiring[space.window_at(address) - space.windows().data()].select)
    writes.push_back({each.space, each.address, static_cast<std::uint8_t>(each.value(frame()))});
}

std::vector<BusWrite> Mapper::select(std::uint16_t address, std::uint32_t bank) {
  std::vector<BusWrite> writes;
  selection(address, bank, writes);
  for (const BusWrite each : writes) write(each);
  return writes;
}

}  // namespace listcheck::detail
