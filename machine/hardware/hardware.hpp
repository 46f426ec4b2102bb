// What a machine file says, compiled. Without one there are no windows and no rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/expression/expression.hpp"
#include "machine/hardware/address_space.hpp"

namespace listcheck::detail {

enum class Space : std::uint8_t { memory, port, nextreg };

struct BusWrite {
  Space space = Space::memory;
  std::uint16_t address = 0;
  std::uint8_t byte = 0;

  bool operator==(const BusWrite&) const = default;
};

// What the hardware's expressions read. The registers come first.
namespace mapper_slot {

inline constexpr std::uint32_t kAddress = kMostRegisters, kValue = kAddress + 1, kAgain = kAddress + 2,
                               kBank = kAddress + 3, kCount = kAddress + 4;

}  // namespace mapper_slot

// A bit for each of the mapper's registers.
using RegisterSet = std::uint32_t;

struct Hardware {
  struct View {
    Expression when{Leaf::constant(1)};
    std::uint8_t memory = AddressSpace::kNothing;
    Expression bank;
  };

  struct Write {
    Space space = Space::memory;
    std::uint16_t address = 0;
    Expression value;
  };

  // Of one window.
  struct Wiring {
    std::vector<View> reads, writes;  // the first that applies; without one, writes go where reads do
    std::vector<Write> select;        // what a program does to map `bank` in
    RegisterSet registers = 0;        // that its views use
  };

  // What a write does to the mapper, or what a read of a port gives.
  struct Rule {
    Space space = Space::memory;
    Range range;
    Expression when{Leaf::constant(1)};
    std::vector<std::pair<std::uint8_t, Expression>> set;  // registers
    std::optional<Expression> nextreg;                     // that the byte is passed on to
    std::optional<Expression> value;                       // that is read, or that a write leaves in memory
  };

  bool is_given() const { return !name.empty(); }

  std::string name;
  bool has_decimal = true;
  AddressSpace space;
  std::vector<Wiring> wiring;           // beside the windows
  std::vector<std::uint8_t> registers;  // at power-on
  std::vector<Rule> on_write, on_read;  // the first that applies
  std::vector<BusWrite> start;          // made before any code runs
  std::vector<Range> io;
  std::optional<Range> work_ram;  // for a stack or a driver that listcheck places
};

// The text of a machine file that listcheck carries.
struct BuiltInMachine {
  std::string_view name, text;
};
std::span<const BuiltInMachine> built_in_machines();

}  // namespace listcheck::detail
