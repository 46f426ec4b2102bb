#include "props/native/subject_memory.hpp"

#include <malloc.h>

#include <algorithm>

#include "props/globals.hpp"
#include "props/heap.hpp"
#include "props/native/sanitizer.hpp"
#include "props/user_data.hpp"

extern "C" {
extern std::uint8_t __data_start[], _end[];  // of the program's own variables, from the linker
int __sanitizer_get_ownership(const volatile void* block) __attribute__((weak));
}

namespace listcheck::detail {
namespace {

// A larger block is a pool, and no record that points at one.
constexpr std::size_t kLargestOwner = 4096;
constexpr std::size_t kMostBlocks = 32;

std::uintptr_t address_of(const void* place) { return reinterpret_cast<std::uintptr_t>(place); }

// 0 unless malloc or new gave this address.
std::size_t size_of_block(std::uintptr_t address) {
  void* const block = reinterpret_cast<void*>(address);
  const bool is_block = __sanitizer_get_ownership != nullptr ? __sanitizer_get_ownership(block) != 0
                                                             : HeapFinder().holds(address);
  return is_block ? ::malloc_usable_size(block) : 0;
}

__attribute__((no_sanitize("address"))) std::uintptr_t word_at(std::uintptr_t address) {
  return *reinterpret_cast<const Unaligned*>(address);
}

}  // namespace

bool SubjectMemory::has_all_globals() { return has_globals_markers() || !has_address_sanitizer(); }

SubjectMemory::SubjectMemory(NativeSubject& subject, bool follows_pointers) {
  std::vector<std::span<std::uint8_t>> fixed = user_globals();
  fixed.insert(fixed.begin(), subject.storage());
  for (const std::span<std::uint8_t> bytes : fixed)
    regions_.push_back({bytes, {0, {address_of(bytes.data())}}});
  for (std::size_t index = 0; follows_pointers && index < regions_.size(); ++index) {
    const std::uint32_t depth = regions_[index].path.depth;
    if (depth == 0 || (depth < PointerPath::kMostDepth && regions_[index].bytes.size() <= kLargestOwner))
      add_blocks_of(index, &subject);
  }
  // Without the markers, any of them may be the user's.
  if (!has_globals_markers() && !has_address_sanitizer())
    regions_.push_back({{__data_start, _end}, {0, {address_of(__data_start)}}});
}

void SubjectMemory::add_blocks_of(std::size_t region, const void* subject) {
  constexpr std::uintptr_t kLowestBlock = 0x10000, kPastBlocks = std::uintptr_t{1} << 47, kAlignment = 16;
  const std::uintptr_t start = address_of(regions_[region].bytes.data());
  const std::uintptr_t end = start + regions_[region].bytes.size();
  for (std::uintptr_t place = (start + 7) / 8 * 8; place + 8 <= end; place += 8) {
    const std::uintptr_t word = word_at(place);
    if (word < kLowestBlock || word >= kPastBlocks || word % kAlignment != 0 || word == address_of(subject))
      continue;
    const auto holds = [&](const Region& each) {
      return word - address_of(each.bytes.data()) <= each.bytes.size();
    };
    if (std::any_of(regions_.begin(), regions_.end(), holds)) continue;
    if (lookups_left_ == 0 || regions_.size() >= kMostBlocks) return;
    --lookups_left_;
    if (const std::size_t size = size_of_block(word); size != 0) {
      regions_.push_back({{reinterpret_cast<std::uint8_t*>(word), size},
                          regions_[region].path.plus(place - start).through()});
      pointers_.emplace_back(reinterpret_cast<std::uintptr_t*>(place), word);
    }
  }
}

void SubjectMemory::save() {
  // A block's owner comes before it, so one that is dropped is never read.
  std::vector<Region> kept;
  std::vector<std::pair<std::uintptr_t*, std::uintptr_t>> kept_pointers;
  auto pointer = pointers_.begin();
  for (Region& region : regions_) {
    if (region.path.depth != 0) {
      const auto [place, word] = *pointer++;
      const auto holds = [place = place](const Region& owner) {
        return address_of(place) - address_of(owner.bytes.data()) < owner.bytes.size();
      };
      if (std::none_of(kept.begin(), kept.end(), holds) || word_at(address_of(place)) != word) continue;
      kept_pointers.emplace_back(place, word);
    }
    region.saved.resize(region.bytes.size());
    copy_bytes_unchecked(region.bytes, region.saved.data());
    kept.push_back(std::move(region));
  }
  regions_ = std::move(kept);
  pointers_ = std::move(kept_pointers);
}

std::size_t SubjectMemory::size() const {
  std::size_t sum = 0;
  for (const Region& region : regions_) sum += region.bytes.size();
  return sum;
}

// Volatile keeps this from becoming memset, which ASan intercepts.
__attribute__((no_sanitize("address"))) void SubjectMemory::overwrite(std::span<std::uint8_t> part, Word kept,
                                                                      Word flipped) {
  const std::uintptr_t end = address_of(part.data()) + part.size();
  for (std::uintptr_t address = address_of(part.data()); address < end;) {
    for (; address % 8 == 0 && address + 8 <= end; address += 8) {
      auto* const word = reinterpret_cast<volatile Unaligned*>(address);
      *word = (*word & kept) ^ flipped;
    }
    if (address == end) break;
    auto* const byte = reinterpret_cast<volatile std::uint8_t*>(address);
    const std::uintptr_t shift = address++ % 8 * 8;
    *byte = static_cast<std::uint8_t>((*byte & kept >> shift) ^ flipped >> shift);
  }
  for (const auto& [place, word] : pointers_) *place = word;
}

void SubjectMemory::restore(const Region& region, std::span<std::uint8_t> part) {
  copy_bytes_unchecked(std::span(region.saved).subspan(part.data() - region.bytes.data(), part.size()),
                       part.data());
}

}  // namespace listcheck::detail
