#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail {

// 64 KiB of RAM that records what a core writes, and its traffic with ports.
struct FlatBus {
  struct Access {
    std::uint16_t address;
    std::uint8_t byte;
    bool operator==(const Access&) const = default;
  };

  std::uint8_t memory[0x10000] = {};
  std::vector<Access> writes;  // pushes among them
  std::vector<Access> inputs, outputs;
  std::vector<std::pair<std::uint16_t, std::uint16_t>> comparisons;
  std::uint8_t input = 0xff;  // what every port reads as

  void load(std::uint16_t address, std::initializer_list<std::uint8_t> bytes) {
    for (const std::uint8_t byte : bytes) memory[address++] = byte;
  }

  void forget_accesses() {
    writes.clear();
    inputs.clear();
    outputs.clear();
    comparisons.clear();
  }

  std::uint8_t fetch(std::uint16_t address) const { return memory[address]; }
  std::uint8_t read(std::uint16_t address) const { return memory[address]; }
  std::uint8_t pull(std::uint16_t address) const { return memory[address]; }
  void write(std::uint16_t address, std::uint8_t byte) {
    memory[address] = byte;
    writes.push_back({address, byte});
  }
  void push(std::uint16_t address, std::uint8_t byte) { write(address, byte); }
  std::uint8_t in(std::uint16_t port) {
    inputs.push_back({port, input});
    return input;
  }
  void out(std::uint16_t port, std::uint8_t byte) { outputs.push_back({port, byte}); }
  void compared(std::uint16_t left, std::uint16_t right) { comparisons.emplace_back(left, right); }
};

static_assert(Bus<FlatBus>);

}  // namespace listcheck::detail
