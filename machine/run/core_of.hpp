// Makes a Core of a chip: a type with `State`, `fresh`, `load`, `save`, `lowest_used`, `accepts_interrupt`
// and `step`.
#pragma once

#include "machine/run/core.hpp"

namespace listcheck::detail {

template <class Chip>
struct CheckedBus {
  // An instruction that crosses the end of a bank is trapped, and so never comes here.
  [[gnu::always_inline]] std::uint8_t fetch(std::uint16_t address) {
    return static_cast<std::uint8_t>(code[address]);
  }

  [[gnu::always_inline]] std::uint8_t read(std::uint16_t address) {
    const Memory::Cell cell = board.memory.cell(address);
    if ((cell & Memory::kUnwritten) != 0) [[unlikely]]
      board.unwritten_read(address, pc);
    return static_cast<std::uint8_t>(cell);
  }

  [[gnu::always_inline]] std::uint8_t pull(std::uint16_t address) {
    const Memory::Cell cell = board.memory.cell(address);
    board.puller = board.memory.at(pc);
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

  [[gnu::always_inline]] std::uint8_t in(std::uint16_t port) { return board.in(port).value_or(0); }
  [[gnu::always_inline]] void out(std::uint16_t port, std::uint8_t byte) {
    board.out({Space::port, port, byte});
  }
  [[gnu::always_inline]] void next_register(std::uint8_t number, std::uint8_t byte) {
    board.out({Space::nextreg, number, byte});
  }
  [[gnu::always_inline]] bool has_decimal() const { return board.memory.mapper().hardware().has_decimal; }
  [[gnu::always_inline]] void compared(std::uint16_t, std::uint16_t) {}

  [[gnu::always_inline]] void put(std::uint16_t address, std::uint8_t byte, Memory::Cell guard) {
    if (board.memory.is_guarded(address, guard)) [[unlikely]] {
      board.guarded_write(address, byte, pc, Chip::lowest_used(state));
    } else {
      board.memory.store(address, byte);
    }
  }

  // Where the instruction at `address` is to be fetched from, as an array of all addresses.
  [[gnu::always_inline]] const Memory::Cell* code_at(std::uint16_t address) const {
    return board.memory.cells() + board.memory.mapper().reads().offsets[address / kPageSize];
  }
  // Readies the fetch of the instruction there.
  [[gnu::always_inline]] bool stops_at(std::uint16_t address) {
    code = code_at(address);
    return (code[address] & kStopsCore) != 0;
  }

  Mainboard& board;
  const typename Chip::State& state;
  // Of the instruction.
  std::uint16_t pc = state.pc;
  const Memory::Cell* code = code_at(pc);
};

// Its accesses are calls, which keeps the second copy of a core small.
template <class Chip>
struct ReportingBus : CheckedBus<Chip> {
  using CheckedBus<Chip>::board;

  [[gnu::noinline]] std::uint8_t fetch(std::uint16_t address) { return board.memory.byte(address); }
  [[gnu::noinline]] std::uint8_t read(std::uint16_t address) {
    retired.reads.addresses[retired.reads.count++] = board.memory.at(address);
    return CheckedBus<Chip>::read(address);
  }
  [[gnu::noinline]] std::uint8_t pull(std::uint16_t address) {
    retired.reads.addresses[retired.reads.count++] = board.memory.at(address);
    return CheckedBus<Chip>::pull(address);
  }

  [[gnu::noinline]] void write(std::uint16_t address, std::uint8_t byte) {
    note_write(address, byte, false);
    CheckedBus<Chip>::write(address, byte);
  }
  [[gnu::noinline]] void push(std::uint16_t address, std::uint8_t byte) {
    note_write(address, byte, true);
    CheckedBus<Chip>::push(address, byte);
  }
  void note_write(std::uint16_t address, std::uint8_t byte, bool is_push) {
    retired.writes[retired.write_count++] = {board.memory.written_at(address), byte, is_push};
    retired.met_mapper |= board.memory.is_decoded(address);
  }

  [[gnu::noinline]] std::uint8_t in(std::uint16_t port) {
    const std::optional<std::uint8_t> byte = board.in(port);
    retired.port = {Space::port, port, 0};
    retired.met_mapper |= byte.has_value();
    return byte.value_or(0);
  }
  void out(std::uint16_t port, std::uint8_t byte) { send({Space::port, port, byte}); }
  void next_register(std::uint8_t number, std::uint8_t byte) { send({Space::nextreg, number, byte}); }
  [[gnu::noinline]] void send(BusWrite write) {
    retired.port = write;
    retired.sent = true;
    retired.met_mapper |= board.out(write);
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
    // Keeps it in the stack frame. It has more fields than the host has registers, so that each opcode would
    // otherwise move them all between spill slots.
    asm volatile("" : : "r"(&state));
    CheckedBus<Chip> bus{board, state};
    std::uint32_t cycles = 0;
    while (!bus.stops_at(state.pc) && cycles < budget && state.halt == Halt::running) {
      bus.pc = state.pc;
      cycles += chip_.step(state, bus);
    }
    std::get<State>(kept) = state;
    return {cycles, board.memory.at(bus.pc), state.pc, state.halt};
  }

  Retired step(CoreState& kept, Mainboard& board) const override {
    State& state = std::get<State>(kept);
    Retired retired;
    const Location here = board.memory.at(state.pc);
    ReportingBus<Chip> bus{{board, state}, retired};
    const std::uint32_t cycles = chip_.step(state, bus);
    retired.progress = {cycles, here, state.pc, state.halt};
    return retired;
  }

 private:
  Chip chip_;
};

}  // namespace listcheck::detail
