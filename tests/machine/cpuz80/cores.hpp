// The three cores on a flat bus, each compiled once for the whole suite.
#pragma once

#include "machine/cpu/sm83.hpp"
#include "machine/cpu/z80.hpp"
#include "tests/helpers/flat_bus.hpp"

namespace listcheck::detail {

struct NextBus : FlatBus {
  std::vector<Access> next_registers;
  void next_register(std::uint8_t number, std::uint8_t value) { next_registers.push_back({number, value}); }
};

unsigned step_z80(Z80State& state, FlatBus& bus);
unsigned step_z80n(Z80State& state, NextBus& bus);
unsigned step_sm83(Sm83State& state, FlatBus& bus);

}  // namespace listcheck::detail
