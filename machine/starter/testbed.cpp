#include "machine/starter/testbed.hpp"

#include <algorithm>

#include "machine/run/core.hpp"
#include "machine/run/room.hpp"
#include "support/random.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr std::string_view k6502Names[] = {"a", "x", "y"};
constexpr std::string_view kZ80Names[] = {"a", "b", "c", "d", "e", "h", "l", "ixh", "ixl", "iyh", "iyl"};
constexpr std::size_t kSm83Registers = 7;

constexpr unsigned kStackDepth = 0x100;
constexpr Address kPageOneTop = 0x1FF, kPageOneFloor = 0x1A0;  // programs keep data at the foot of the page
constexpr unsigned kRuntimeBytes = 26;
constexpr std::uint32_t kMostBootSteps = 2'000'000;
// Enough to tell two calls apart that never return.
constexpr std::size_t kAccessesOfAHang = 256;

std::vector<Address> sorted_once(std::vector<Address> addresses) {
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

}  // namespace

std::span<const std::string_view> register_names(Cpu cpu) {
  if (is_6502(cpu)) return k6502Names;
  return std::span(kZ80Names).first(cpu == Cpu::sm83 ? kSm83Registers : std::size(kZ80Names));
}

std::optional<unsigned> Run::left_in(const Port& port) const {
  const auto byte_in = [this](Place place) -> std::optional<unsigned> {
    if (place.kind == Place::Kind::reg) return exit[place.at];
    for (auto access = accesses.rbegin(); access != accesses.rend(); ++access) {
      if (access->is_write && access->address == place.at) return access->byte;
    }
    return std::nullopt;
  };
  const auto low = byte_in(port.low), high = port.high ? byte_in(*port.high) : 0U;
  return low && high ? std::optional(*low | *high << 8) : std::nullopt;
}

std::vector<Address> Run::written() const {
  std::vector<Address> addresses;
  for (const Access& access : accesses) {
    if (access.is_write) addresses.push_back(access.address);
  }
  return sorted_once(std::move(addresses));
}

std::vector<Address> Run::read_before_written() const {
  AddressSet is_written;
  std::vector<Address> addresses;
  for (const Access& access : accesses) {
    if (access.is_write) is_written[access.address] = true;
    if (!is_written[access.address]) addresses.push_back(access.address);
  }
  return sorted_once(std::move(addresses));
}

struct Testbed::Parts {
  explicit Parts(const TestbedOptions& given)
      : options(given), core(core_of(given.cpu)), is_mos(is_6502(given.cpu)), memory(given.memory) {
    for (const std::string_view name : register_names(options.cpu))
      registers.push_back(*find_register(options.cpu, name));
    flat.cpu = board.cpu = options.cpu;
    if (options.rom_end != 0) flat.memory.cartridge = {{0, static_cast<Address>(options.rom_end - 1)}};
    const Descriptor& machine = options.machine != nullptr ? *options.machine : flat;
    board.memory.load(machine);
    for (std::uint32_t cell = 0; cell < board.memory.space().cells(); ++cell)
      board.memory.set_flags(Physical{cell}, Memory::kUnwritten, false);
    std::vector<bool> is_taken(kAddresses);
    for (std::size_t at = 0; at < kAddresses; ++at) {
      is_taken[at] = options.taken[at] || at < options.rom_end;
      if (options.machine == nullptr) board.memory.store(static_cast<Address>(at), memory.bytes[at]);
    }
    board.memory.take_baseline();
    top = static_cast<Address>(free_stack_top(machine, is_taken).value_or(kAddresses - kStackDepth) -
                               kMostStacked);
    const auto hide = [this](unsigned first, unsigned count) {
      for (unsigned at = first; at < first + count; ++at) is_hidden[static_cast<Address>(at)] = 1;
    };
    if (is_mos) hide(kPageOneFloor, kPageOneTop + 1 - kPageOneFloor);
    if (!is_mos || options.c_stack_pointer) hide(top - kStackDepth, kStackDepth + kMostStacked);
    if (options.c_stack_pointer) hide(*options.c_stack_pointer, options.hides_runtime ? kRuntimeBytes : 2);
  }

  bool is_ram(Location at) const { return board.memory.region(at) == Memory::Region::ram; }
  void store(Address address, std::uint8_t byte) {
    memory.bytes[address] = byte;
    memory.is_set[address] = true;
    if (is_ram(board.memory.written_at(address))) board.memory.store(address, byte);
  }
  void store_word(Address address, unsigned word) {
    store(address, word & 0xFF);
    store(address + 1, word >> 8 & 0xFF);
  }
  Address word(Address address) const { return board.memory.word(address); }
  Address return_address() const { return top + kMostStacked; }

  void map_in(Entry routine) {
    if (!routine.bank) return;
    std::vector<BusWrite> writes;
    board.memory.selection(routine.address, *routine.bank, writes);
    for (const BusWrite write : writes) board.memory.write_to_mapper(write);
    if (options.bank_copy) store(*options.bank_copy, static_cast<std::uint8_t>(*routine.bank));
  }

  void enter(Address routine, std::span<const Setting> settings, std::uint64_t noise) {
    Random random(noise);
    const auto set = [this](const Register& reg, Number value) {
      slots[reg.slot] = (slots[reg.slot] & ~reg.bits()) | (value & reg.mask) << reg.shift;
    };
    slots = {};
    for (const Register& reg : registers) set(reg, noise == 0 ? 0 : random.below(0x100));
    for (const Register& flag : {carry, zero, negative}) set(flag, noise == 0 ? 0 : random.below(2));
    for (unsigned offset = 0; offset < kMostStacked; ++offset) store(top + offset, 0);
    for (const auto& [place, byte] : settings) {
      if (place.kind == Place::Kind::reg) {
        set(registers[place.at], byte);
      } else {
        store(place.kind == Place::Kind::stack ? top + place.at : place.at, byte);
      }
    }
    if (options.c_stack_pointer) store_word(*options.c_stack_pointer, top);
    store_word(is_mos ? kPageOneTop - 1 : top - 2, return_address() - (is_mos ? 1 : 0));
    slots[slot::kSp] = is_mos ? kPageOneTop - 2 : top - 2;
    slots[slot::kPc] = routine;
    core.begin(state, slots.data());
  }

  void note(const Retired& retired, Run& run) {
    const Address pc = retired.progress.last.address();
    for (const Location read : retired.reads) {
      const Address address = read.address();
      if (is_hidden[address] == 0) {
        // The instruction may have changed the RAM since it read it.
        run.accesses.push_back(
            is_ram(read) ? Access{address, pc, memory.bytes[address], false, !memory.is_set[address]}
                         : Access{address, pc, board.memory.byte(read.cell())});
      } else if (const auto offset = static_cast<Address>(address - top); offset < kMostStacked) {
        run.stacked_read |= 1 << offset;
      }
    }
    for (std::size_t i = 0; i < retired.write_count; ++i) {
      const Location to = retired.writes[i].to;
      const Access write{to.address(), pc, retired.writes[i].byte, true};
      if (board.memory.is_decoded(write.address)) {
        has_switched_banks = true;
        continue;
      }
      const Memory::Region region = board.memory.region(to);
      if (region == Memory::Region::nothing ||
          (is_ram(to) && board.memory.space().switched_at(write.address) != nullptr))
        run.banked_writes.push_back(to);
      if (is_hidden[write.address] == 0) run.accesses.push_back(write);
      if (!is_ram(to)) continue;
      memory.bytes[write.address] = write.byte;
      memory.is_set[write.address] = true;
    }
  }

  // A call that spells out its target is meant, as for a routine in ROM. Any other is a crash.
  bool is_meant(Address from, Address target) const {
    const std::uint8_t opcode = board.memory.byte(from);
    if (is_mos) return (opcode == 0x20 || opcode == 0x4C) && word(from + 1) == target;
    return (opcode & 0xC7) == 0xC7 || (opcode >= 0xC2 && word(from + 1) == target);
  }

  Address return_at_once() {
    core.save(state, slots.data());
    const auto sp = static_cast<Address>(slots[slot::kSp]);
    slots[slot::kPc] = static_cast<Address>(is_mos ? word(sp + 1) + 1 : word(sp));
    slots[slot::kSp] = static_cast<Address>(sp + 2);
    core.load(state, slots.data());
    return static_cast<Address>(slots[slot::kPc]);
  }

  // sec and clc; scf; and `or a` or `and a` before a plain return.
  Run::Stated stated_by(std::uint8_t before, std::uint8_t last) const {
    if (is_mos ? before == 0x38 || before == 0x18 : before == 0x37) return Run::Stated::carry;
    const bool tests_a = !is_mos && last == 0xC9 && (before == 0xB7 || before == 0xA7);
    return tests_a ? Run::Stated::carry_or_zero : Run::Stated::nothing;
  }

  Run run_until(Address pc, Address goal, std::uint32_t most_steps) {
    Run run{.last_pc = pc};
    Address pc_before = pc;
    for (; pc != goal && run.returned(); ++run.steps) {
      if (run.steps == most_steps) {
        run.end = Run::End::hung;
      } else if (memory.is_set[pc]) {
        const Retired retired = core.step(state, board);
        note(retired, run);
        pc_before = run.last_pc;
        run.last_pc = pc;
        pc = retired.progress.pc;
        if (retired.progress.halt != Halt::running)
          run.end = retired.progress.halt == Halt::waiting ? Run::End::hung : Run::End::crashed;
      } else if (is_meant(run.last_pc, pc)) {
        run.calls_outside.push_back(pc);
        pc = return_at_once();
      } else {
        run.end = Run::End::crashed;
      }
    }
    steps += run.steps;
    run.stated = stated_by(board.memory.byte(pc_before), board.memory.byte(run.last_pc));
    if (!run.returned() && run.accesses.size() > kAccessesOfAHang) {
      run.accesses.resize(kAccessesOfAHang);
      run.accesses.shrink_to_fit();
    }
    return run;
  }

  std::array<std::uint8_t, kMostRegisters> register_bytes() const {
    std::array<std::uint8_t, kMostRegisters> bytes{};
    for (std::size_t i = 0; i < registers.size(); ++i)
      bytes[i] = static_cast<std::uint8_t>(registers[i].of(slots.data()));
    return bytes;
  }

  const TestbedOptions options;
  const Core& core;
  const bool is_mos;
  const Register carry = *find_register(options.cpu, "carry"), zero = *find_register(options.cpu, "zero"),
                 negative = *find_register(options.cpu, "negative");
  std::vector<Register> registers;
  Snapshot memory;  // the same bytes as the board's, in a form that is quick to copy and compare
  Descriptor flat;  // of a machine that is all RAM
  Mainboard board;
  CoreState state;
  FixedSlots slots{};
  Address top = 0;  // where the stacked arguments begin
  std::array<std::uint8_t, kAddresses> is_hidden{};
  std::uint64_t steps = 0;
  bool has_switched_banks = false;
};

Testbed::Testbed(const TestbedOptions& options) : parts_(std::make_unique<Parts>(options)) {}
Testbed::~Testbed() = default;

Run Testbed::call(Entry routine, std::span<const Setting> settings, std::uint64_t noise,
                  std::uint32_t most_steps) {
  Parts& parts = *parts_;
  parts.map_in(routine);
  parts.enter(routine.address, settings, noise);
  const auto entry = parts.register_bytes();
  Run run = parts.run_until(routine.address, parts.return_address(), most_steps);
  const Number* slots = parts.slots.data();
  parts.core.save(parts.state, parts.slots.data());
  run.entry = entry;
  run.exit = parts.register_bytes();
  run.carry = parts.carry.of(slots) != 0;
  run.zero = parts.zero.of(slots) != 0;
  run.negative = parts.negative.of(slots) != 0;
  if (const auto pointer = parts.options.c_stack_pointer) run.popped = parts.word(*pointer) - parts.top;
  if (!parts.is_mos) run.popped = static_cast<int>(slots[slot::kSp]) - parts.top;
  return run;
}

bool Testbed::boot(Address from, Address until) {
  parts_->enter(from, {}, 0);
  const Run run = parts_->run_until(from, until, kMostBootSteps);
  return run.returned() && run.calls_outside.empty();
}

const Snapshot& Testbed::memory() const { return parts_->memory; }

SharedSnapshot Testbed::save() {
  Memory& cells = parts_->board.memory;
  const auto snapshot = std::make_shared<Snapshot>(parts_->memory);
  cells.drain_log();
  for (const Physical cell : cells.journal()) snapshot->changed.emplace_back(cell, cells.byte(cell));
  return snapshot;
}

void Testbed::restore(const Snapshot& snapshot) {
  // Charged as steps, so that a search of many short calls has an end too.
  constexpr unsigned kCost = 100;
  Memory& cells = parts_->board.memory;
  cells.drain_log();
  cells.rewind();
  for (const auto& [cell, byte] : snapshot.changed) cells.put_content(cell, byte);
  parts_->memory.bytes = snapshot.bytes;
  parts_->memory.is_set = snapshot.is_set;
  parts_->steps += kCost;
}

bool Testbed::shows_ram(Location at) const {
  return parts_->is_ram(at) && parts_->board.memory.at(at.address()) == at;
}

Cpu Testbed::cpu() const { return parts_->options.cpu; }
Address Testbed::spare() const { return (parts_->top - 3 * kStackDepth) & 0xFF00; }
std::uint64_t Testbed::steps() const { return parts_->steps; }
bool Testbed::has_switched_banks() const { return parts_->has_switched_banks; }

}  // namespace listcheck::detail::starter
