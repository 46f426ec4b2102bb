// Makes a Core of a chip: a type with `State`, `fresh`, `load`, `save`, `lowest_used`, `accepts_interrupt`
// and `step`.
#pragma once

#include "machine/run/core.hpp"

namespace listcheck::detail {

template <class Chip>
struct CheckedBus {
  [[gnu::always_inline]] std::uint8_t fetch(std::uint16_t address) { return board.memory.byte(address); }

  [[gnu::always_inline]] std::uint8_t read(std::uint16_t address) {
    const Memory::Cell cell = board.memory.cell(address);
    if ((cell & Memory::kUnwritten) != 0) [[unlikely]]
      board.unwritten_read(address, pc);
    return static_cast<std::uint8_t>(cell);
  }

  [[gnu::always_inline]] std::uint8_t pull(std::uint16_t address) {
    const Memory::Cell cell = board.memory.cell(address);
    board.puller = pc;
    board.pulled = {board.pulled[1], cell};
    if ((cell & Memory::kUnwritten) != 0) [[unlikely]]
      board.unwritten_pull(address, pc);
    return static_cast<std::uint8_t>(cell);
  }

  [[gnu::always_inline]] void write(std::uint16_t address, std::uint8_t byte) {
    put(address, byte, Memory::kGuarded);
  }
  [[gnu::always_inline]] void push(std::uint16_t address, std::uint8_t byte) {
    put(address, byte, Memory::kPushGuarded);
  }

  [[gnu::always_inline]] std::uint8_t in(std::uint16_t) { return 0; }
  [[gnu::always_inline]] void out(std::uint16_t, std::uint8_t) {}
  [[gnu::always_inline]] void compared(std::uint16_t, std::uint16_t) {}

  [[gnu::always_inline]] void put(std::uint16_t address, std::uint8_t byte, Memory::Cell guard) {
    if (board.memory.has(address, guard)) [[unlikely]] {
      board.guarded_write(address, byte, pc, Chip::lowest_used(state));
    } else {
      board.memory.store(address, byte);
    }
  }

  Mainboard& board;
  const typename Chip::State& state;
  std::uint16_t pc;  // of the instruction
};

// Its accesses are calls, which keeps the second copy of a core small.
template <class Chip>
struct ReportingBus : CheckedBus<Chip> {
  [[gnu::noinline]] std::uint8_t read(std::uint16_t address) {
    retired.reads.addresses[retired.reads.count++] = address;
    return CheckedBus<Chip>::read(address);
  }
  [[gnu::noinline]] std::uint8_t pull(std::uint16_t address) {
    retired.reads.addresses[retired.reads.count++] = address;
    return CheckedBus<Chip>::pull(address);
  }

  [[gnu::noinline]] void write(std::uint16_t address, std::uint8_t byte) {
    retired.writes[retired.write_count++] = {address, byte, false};
    CheckedBus<Chip>::write(address, byte);
  }
  [[gnu::noinline]] void push(std::uint16_t address, std::uint8_t byte) {
    retired.writes[retired.write_count++] = {address, byte, true};
    CheckedBus<Chip>::push(address, byte);
  }
  void compared(std::uint16_t left, std::uint16_t right) { retired.compared = {left, right}; }

  Retired& retired;
};

template <class Chip>
class CoreOf final : public Core {
 public:
  using State = typename Chip::State;

  explicit CoreOf(Chip chip = {}) : chip_(chip) {}

  void begin(CoreState& state, const Number* slots) const override {
    Chip::load(state.emplace<State>(Chip::fresh()), slots);
  }
  void load(CoreState& state, const Number* slots) const override {
    Chip::load(std::get<State>(state), slots);
    std::get<State>(state).halt = Halt::running;
  }
  void save(const CoreState& state, Number* slots) const override {
    Chip::save(std::get<State>(state), slots);
  }
  bool accepts_interrupt(const CoreState& state) const override {
    return Chip::accepts_interrupt(std::get<State>(state));
  }

  Progress run(CoreState& kept, Mainboard& board, std::uint32_t budget) const override {
    State state = std::get<State>(kept);
    CheckedBus<Chip> bus{board, state, state.pc};
    std::uint32_t cycles = 0;
    while (!board.memory.has(state.pc, kStopsCore) && cycles < budget && state.halt == Halt::running) {
      bus.pc = state.pc;
      cycles += chip_.step(state, bus);
    }
    std::get<State>(kept) = state;
    return {cycles, bus.pc, state.pc, state.halt};
  }

  Retired step(CoreState& kept, Mainboard& board) const override {
    State& state = std::get<State>(kept);
    Retired retired;
    ReportingBus<Chip> bus{{board, state, state.pc}, retired};
    const std::uint32_t cycles = chip_.step(state, bus);
    retired.progress = {cycles, bus.pc, state.pc, state.halt};
    return retired;
  }

 private:
  Chip chip_;
};

}  // namespace listcheck::detail
