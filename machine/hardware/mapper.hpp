// Runs a machine's rules: from the CPU's writes to the mapper's registers, and from those to the page tables.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <vector>

#include "machine/hardware/hardware.hpp"

namespace listcheck::detail {

// By window, the cell that its first address reads.
using Shown = std::array<Physical, kMostWindows>;

class Mapper {
 public:
  struct Effect {
    bool is_taken = false;   // the write was the mapper's
    bool is_stored = false;  // and leaves `stored` in memory
    std::uint8_t stored = 0;
    RegisterSet changed = 0;
  };

  Mapper();
  // As at power-on, before the writes of `start`. `hardware` must outlive this.
  explicit Mapper(const Hardware& hardware);

  const Hardware& hardware() const { return *hardware_; }
  const PageTable& reads() const { return reads_; }
  const PageTable& writes() const { return writes_; }
  const Shown& shown() const { return shown_; }
  // As ==, which compares enumerations one at a time.
  bool shows(const Shown& banks) const { return std::memcmp(&shown_, &banks, sizeof banks) == 0; }
  // As reads(), but a window that shows nothing has the bank that it would show if it were enabled.
  PageTable selected() const;

  std::uint8_t get(std::uint32_t reg) const { return static_cast<std::uint8_t>(slots_[reg]); }
  void put(std::uint32_t reg, std::uint8_t byte);

  // `is_again`: the second of the two writes that an NMOS 6502 makes in changing a byte.
  Effect write(BusWrite write, bool is_again = false);
  std::optional<std::uint8_t> read_port(std::uint16_t port);
  // The writes that map a bank in at `address`, which is in a switched window.
  void selection(std::uint16_t address, std::uint32_t bank, std::vector<BusWrite>& writes);
  // Makes them, and gives them.
  std::vector<BusWrite> select(std::uint16_t address, std::uint32_t bank);

 private:
  struct Showing {
    Physical first{};        // at the window's first address
    std::uint32_t size = 0;  // of the bank
  };

  Frame frame() const { return {slots_.data()}; }
  const Hardware::Rule* rule_for(const std::vector<Hardware::Rule>& rules, Space space,
                                 std::uint16_t address);
  const Hardware::View* view_of(const std::vector<Hardware::View>& views) const;
  Showing showing(Range range, const Hardware::View* view) const;
  static void show(PageTable& table, Range range, Showing showing);
  void remap(RegisterSet changed);
  void remap_window(std::size_t window);

  const Hardware* hardware_;
  std::array<Number, mapper_slot::kCount> slots_{};
  Shown shown_{};
  PageTable reads_, writes_;
};

}  // namespace listcheck::detail
