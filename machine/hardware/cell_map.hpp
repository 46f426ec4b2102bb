#pragma once

#include <vector>

#include "machine/hardware/physical.hpp"

namespace listcheck::detail {

// A value for each cell. Of the banks, only the stretches that are written to take memory.
template <class T>
class CellMap {
 public:
  CellMap() = default;
  explicit CellMap(T blank) : blank_{blank} {}

  [[gnu::always_inline]] const T& get(Physical cell) const {
    const std::uint32_t index = index_of(cell), block = index / kBlockSize;
    if (index < unbanked_.size()) return unbanked_[index].value;
    if (block >= blocks_.size() || blocks_[block].empty()) return blank_.value;
    return blocks_[block][index % kBlockSize].value;
  }

  [[gnu::always_inline]] T& operator[](Physical cell) {
    const std::uint32_t index = index_of(cell), block = index / kBlockSize;
    if (index < unbanked_.size()) return unbanked_[index].value;
    if (block >= blocks_.size() || blocks_[block].empty()) return make(index);
    return blocks_[block][index % kBlockSize].value;
  }

 private:
  static constexpr std::uint32_t kBlockSize = 0x400;

  // Keeps std::vector<bool> out.
  struct Entry {
    T value;
  };

  [[gnu::noinline]] T& make(std::uint32_t index) {
    if (index < kAddresses) {
      unbanked_.resize(kAddresses, blank_);
      return unbanked_[index].value;
    }
    if (index / kBlockSize >= blocks_.size()) blocks_.resize(index / kBlockSize + 1);
    std::vector<Entry>& block = blocks_[index / kBlockSize];
    if (block.empty()) block.resize(kBlockSize, blank_);
    return block[index % kBlockSize].value;
  }

  Entry blank_{};
  std::vector<Entry> unbanked_;
  std::vector<std::vector<Entry>> blocks_;
};

}  // namespace listcheck::detail
