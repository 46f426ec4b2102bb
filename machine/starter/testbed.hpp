// Calls a program's routines with any inputs, and records what they do. Nothing is known of them yet, so
// nothing here is a fault. This is the only part of `init` that runs a core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "machine/hardware/physical.hpp"
#include "machine/starter/cartridge.hpp"
#include "machine/starter/code.hpp"

namespace listcheck::detail::starter {

using Address = std::uint16_t;

// Where a routine begins.
struct Entry {
  Address address = 0;
  std::optional<std::uint32_t> bank;  // that is mapped in first
};

// Where one byte of an argument or an answer can be.
struct Place {
  enum class Kind : std::uint8_t { reg, stack, memory };

  Kind kind = Kind::reg;
  std::uint16_t at = 0;  // a position in register_names, an offset into the stacked bytes, or an address

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Where a number of one or two bytes can be.
struct Port {
  Place low;
  std::optional<Place> high;

  bool has(Place place) const { return low == place || high == place; }
  bool overlaps(const Port& other) const { return has(other.low) || (other.high && has(*other.high)); }
  bool operator==(const Port&) const = default;
};

struct Setting {
  Place place;
  std::uint8_t byte = 0;
};

struct Access {
  Address address = 0;
  Address pc = 0;
  std::uint8_t byte = 0;
  bool is_write = false;
  bool is_unset = false;  // a read of what nothing loaded or wrote, which gives 0
};

inline constexpr std::size_t kMostRegisters = 11;
inline constexpr unsigned kMostStacked = 16;

// The registers of one byte. Of a pair, the high half comes just before the low one.
std::span<const std::string_view> register_names(Cpu cpu);

// What one call did.
struct Run {
  enum class End : std::uint8_t { returned, hung, crashed };
  // The flags that the instruction before the return is there to set or clear.
  enum class Stated : std::uint8_t { nothing, carry, carry_or_zero };

  End end = End::returned;
  Address last_pc = 0;
  std::uint32_t steps = 0;
  std::vector<Access> accesses;  // but for the stacks and the C runtime's variables
  std::array<std::uint8_t, kMostRegisters> entry{}, exit{};
  bool carry = false, zero = false, negative = false;
  Stated stated = Stated::nothing;
  std::uint16_t stacked_read = 0;  // a bit for each stacked byte
  int popped = 0;
  std::vector<Address> calls_outside;   // to where nothing is loaded; each returned at once
  std::vector<Location> banked_writes;  // to windows in which the machine switches RAM

  bool returned() const { return end == End::returned; }
  // Nothing for memory that the call did not write.
  std::optional<unsigned> left_in(const Port& port) const;
  // Both are sorted, and have no address twice.
  std::vector<Address> written() const;
  std::vector<Address> read_before_written() const;
};

struct Snapshot {
  std::array<std::uint8_t, kAddresses> bytes{};  // where banks share an address, the last that was written
  AddressSet is_set;
  std::vector<std::pair<Physical, std::uint8_t>> changed;  // the cells that differ from power-on
};
using SharedSnapshot = std::shared_ptr<const Snapshot>;

struct TestbedOptions {
  Cpu cpu = Cpu::mos6502;
  const Descriptor* machine = nullptr;  // without one, all is RAM but for `rom_end`
  std::optional<Address> bank_copy;     // where the program notes the bank that a routine runs in
  Snapshot memory;
  AddressSet taken;     // no stack goes here
  Address rom_end = 0;  // writes below it are dropped
  std::optional<Address> c_stack_pointer;
  bool hides_runtime = false;  // cc65's variables, which begin with that pointer
};

class Testbed {
 public:
  explicit Testbed(const TestbedOptions& options);
  ~Testbed();

  // Under noise 0 the other registers and the flags are clear. Any other number seeds them.
  Run call(Entry routine, std::span<const Setting> settings, std::uint64_t noise, std::uint32_t most_steps);
  // Runs start-up code, and says whether it came to `until`.
  bool boot(Address from, Address until);

  const Snapshot& memory() const;
  SharedSnapshot save();
  // To one that `save` gave.
  void restore(const Snapshot& snapshot);
  // Whether RAM answers there now, and from that bank.
  bool shows_ram(Location at) const;

  Cpu cpu() const;
  // The start of a page or so that the program has no name for.
  Address spare() const;
  // Of all calls so far.
  std::uint64_t steps() const;
  bool has_switched_banks() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace listcheck::detail::starter
