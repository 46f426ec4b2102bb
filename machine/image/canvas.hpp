#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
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
  // With banks, an address has its bank in bits 16 and up, as SDCC's linker writes it.
  explicit Canvas(std::string file, bool has_banks = false) : file_(std::move(file)), has_banks_(has_banks) {}

  // Throws InputError for bytes past $FFFF, or that contradict earlier ones. `line` is 0 in a binary file.
  void put(std::uint64_t address, std::string_view bytes, std::size_t line = 0);
  // For a format whose later pieces are meant to cover the earlier.
  void cover(std::uint16_t address, std::string_view bytes);

  std::vector<Segment> segments() const;

 private:
  static constexpr std::int16_t kEmpty = -1;

  std::vector<std::int16_t>& cells_of(std::uint32_t bank);

  std::string file_;
  bool has_banks_;
  std::map<std::uint32_t, std::vector<std::int16_t>> banks_;
};

}  // namespace listcheck::detail
