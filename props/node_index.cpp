#include "props/node_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace listcheck::detail {
namespace {

// Modulo 2^64, by Newton's method: an odd number is its own inverse to 3 bits, and each round doubles them.
Word inverse_of(Word odd) {
  Word inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

void NodeIndex::rebuild() {
  const std::vector<Word>& nodes = handles_->nodes;
  nodes_ = nodes.data();
  nulls_ = handles_->nulls.data();
  capacity_ = subject_->capacity;
  slots_.clear();
  stride_ = 0;
  if (subject_->free == FreeKind::heap) return slots_.reserve(capacity_);

  first_ = nodes[0];
  stride_ = capacity_ > 1 ? nodes[1] - nodes[0] : 1;
  for (std::uint32_t slot = 1; slot < capacity_; ++slot) {
    if (nodes[slot] < nodes[slot - 1] || nodes[slot] - nodes[slot - 1] != stride_) stride_ = 0;
  }
  if (stride_ != 0) {
    stride_twos_ = std::countr_zero(stride_);
    odd_inverse_ = inverse_of(stride_ >> stride_twos_);
    return;
  }
  std::vector<std::pair<Word, Slot>> pairs;
  for (std::uint32_t slot = 0; slot < capacity_; ++slot) pairs.emplace_back(nodes[slot], slot);
  slots_.insert(pairs.begin(), pairs.end());
}

void NodeIndex::bind(Slot slot, Word handle) {
  if (look_up(handles_->nodes[slot]) == slot) slots_.erase(handles_->nodes[slot]);
  handles_->nodes[slot] = handle;
  slots_[handle] = slot;
}

Slot NodeIndex::look_up(Word handle) const {
  const auto found = slots_.find(handle);
  return found == slots_.end() ? kNoSlot : found->second;
}

bool NodeIndex::is_reserved(Word handle) const {
  const std::vector<Word>& nodes = handles_->nodes;
  return std::find(nodes.begin() + capacity_, nodes.end(), handle) != nodes.end();
}

std::string NodeIndex::label(std::uint32_t slot) const {
  const Word largest = std::max(handle(0), handle(capacity_ - 1));
  if (subject_->free == FreeKind::heap || largest > 0xFFFFFFFF) return fmt::format("#{}", slot);
  const bool is_address = !subject_->native && largest > 0xFF && handle(0) > 1;
  return is_address ? fmt::format("${:04X}", handle(slot)) : std::to_string(handle(slot));
}

std::string NodeIndex::address_text(Word address) const {
  constexpr Word kNear = 4096;
  const std::vector<Block>& arena = handles_->arena;
  if (!subject_->native) return fmt::format("${:04X}", address);
  const auto holds = [&](Block part) { return address - part.address <= part.size; };
  const auto is_near = [&](Block part) { return address + kNear - part.address <= part.size + 2 * kNear; };
  auto part = std::find_if(arena.begin(), arena.end(), holds);
  if (part == arena.end()) part = std::find_if(arena.begin(), arena.end(), is_near);
  if (part == arena.end()) return address == 0 ? "null" : "an address far from the arena";
  return fmt::format("arena{}{:+}", arena.size() > 1 ? fmt::format("[{}]", part - arena.begin()) : "",
                     static_cast<std::int64_t>(address - part->address));
}

std::string NodeIndex::describe(Word handle, Word null) const {
  if (const Slot slot = slot_of(handle); slot != kNoSlot) return "node " + label(slot);
  if (handle == null) return "null";
  const std::vector<Word>& nulls = handles_->nulls;
  const auto other = std::find(nulls.begin(), nulls.end(), handle);
  if (other != nulls.end()) return fmt::format("the null of list {}", other - nulls.begin());
  const char* kind = is_reserved(handle) ? "reserved" : "no node";
  // An emulated subject's handles have 32 bits.
  const std::int64_t number =
      subject_->native ? static_cast<std::int64_t>(handle) : static_cast<std::int32_t>(handle);
  const bool is_negative = number < 0 && number >= std::numeric_limits<std::int32_t>::min();
  return is_negative ? fmt::format("{} ({})", number, kind) : fmt::format("${:02X} ({})", handle, kind);
}

}  // namespace listcheck::detail
