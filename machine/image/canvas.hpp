#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "machine/cpu/cpu.hpp"
#include "machine/image/image.hpp"

namespace listcheck::detail {

// The address space while an image's pieces are put in it, in any order.
class Canvas {
 public:
  explicit Canvas(std::string file) : file_(std::move(file)) {}

  // Throws InputError for bytes past $FFFF, or that contradict earlier ones. `line` is 0 in a binary file.
  void put(std::uint64_t address, std::string_view bytes, std::size_t line = 0);

  std::vector<Segment> segments() const;

 private:
  static constexpr std::int16_t kEmpty = -1;

  std::string file_;
  std::vector<std::int16_t> cells_ = std::vector<std::int16_t>(kAddresses, kEmpty);
};

}  // namespace listcheck::detail
