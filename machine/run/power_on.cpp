// A Machine's way from the images to the state just after init.
#include <fmt/core.h>

#include <utility>

#include "machine/run/explain.hpp"
#include "machine/run/listing.hpp"
#include "machine/run/machine.hpp"
#include "machine/run/room.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostBootCycles = 20'000'000;
constexpr std::uint32_t kPastStackPage = 0x200;

// For a stack that nobody placed.
std::uint32_t choose_top(const Descriptor& descriptor, const Memory& memory, std::string_view key) {
  if (descriptor.memory.default_top) return *descriptor.memory.default_top;
  if (const auto top = free_stack_top(descriptor, claimed_addresses(descriptor, memory))) return *top;
  throw InputError(descriptor.file, descriptor.memory.line,
                   fmt::format("no memory is plainly free for a stack; give its top as [memory] {}", key));
}

// A pointer that stands just past the stack holds $10000 as 0.
std::uint32_t top_past(std::uint16_t pointer) { return pointer == 0 ? kAddresses : pointer; }

std::uint32_t top_of(Cpu cpu, std::uint16_t sp) { return is_6502(cpu) ? sp + 1 : top_past(sp); }

void check_is_ram(const Descriptor& descriptor, const Memory& memory, std::uint32_t top,
                  std::string_view key) {
  if (memory.region(top - 1) == Memory::Region::ram) return;
  throw InputError(descriptor.file, descriptor.memory.line,
                   fmt::format("'{}' begins at ${:04X}, which {}", key, top - 1,
                               memory.region(top - 1) == Memory::Region::cartridge ? "is the cartridge's ROM"
                               : memory.has(top - 1, Memory::kGuarded)
                                   ? "is no RAM of the machine at power-on"
                                   : "'rom', 'io' or 'ignore_writes' keeps from being written"));
}

}  // namespace

Outcome Machine::power_on() {
  Memory& memory = board_.memory;
  const MemoryMap& map = descriptor_.memory;
  memory.load(descriptor_);
  frame_ = descriptor_.frame(slots_.data(), memory.cells());
  frame_.pages = &memory.mapper().reads();
  for (const Physical cell : watched_) memory.set_flags(cell, Memory::kWatched, true);
  for (const Stub* stub : stubs_) trap(stub->place);
  const auto trap_ends = [this](const Procedure& procedure) {
    for (const Routine& step : procedure.steps) {
      if (step.until) trap(*step.until);
    }
  };
  trap_ends(descriptor_.init);
  std::for_each(descriptor_.procedures.begin(), descriptor_.procedures.end(), trap_ends);
  board_.is_bit_skip.clear();
  std::fill(slots_.begin(), slots_.end(), 0);
  board_.stacks = {};
  board_.lasting_ir = 0;
  board_.incidents.clear();

  place_stack(map.stack  ? top_of(descriptor_.cpu, *map.stack)
              : is_6502_ ? kPastStackPage
                         : choose_top(descriptor_, memory, "stack"));
  if (map.c_stack) memory.store_bytes(*map.c_stack_pointer, 2, *map.c_stack);
  if (descriptor_.boot) boot(*descriptor_.boot);
  const Incidents of_boot = board_.incidents;
  Physical patched = descriptor_.patch.cell;
  for (const std::uint8_t byte : descriptor_.patch.bytes)
    memory.store(std::exchange(patched, patched + 1), byte);

  if (const auto pointer = map.c_stack_pointer) {
    const bool boot_placed_it = descriptor_.boot && memory.has(*pointer, Memory::kLogged);
    board_.stacks.c_pointer = pointer;
    board_.stacks.c_top = map.c_stack      ? top_past(*map.c_stack)
                          : boot_placed_it ? top_past(memory.word(*pointer))
                                           : choose_top(descriptor_, memory, "c_stack");
    check_is_ram(descriptor_, memory, board_.stacks.c_top, "c_stack");
  }
  if (map.writable) guard_unwritable();

  outcome_of_init_ = perform(descriptor_.init, descriptor_.init_noise);
  frame_.pages = &descriptor_.resting;
  if (of_boot.broken().has(Property::stray_write)) {
    board_.incidents.note(Property::stray_write, of_boot.of(Property::stray_write));
    outcome_of_init_.broken = board_.incidents.broken() - descriptor_.spec.skipped;
  }
  // Only now, because start-up code may copy routines to where they run.
  check_calls(descriptor_.init);
  for (const Procedure& procedure : descriptor_.procedures) check_calls(procedure);

  memory.take_baseline();
  incidents_of_init_ = board_.incidents;
  slots_of_init_ = slots_;
  ir_of_init_ = board_.lasting_ir;
  return outcome_of_init_;
}

void Machine::place_stack(std::uint32_t top) {
  Memory& memory = board_.memory;
  check_is_ram(descriptor_, memory, top, "stack");
  board_.stacks.top = top;
  board_.stacks.floor = is_6502_ ? 0x100 : top - std::min(top, kLeastStack);
  return_address_ = top - 1;
  trap({return_address_});
}

void Machine::trap(BankedAddress place) {
  Memory& memory = board_.memory;
  memory.space().for_each_cell(place,
                               [&memory](Physical cell) { memory.set_flags(cell, Memory::kTrap, true); });
}

// Start-up code is not under test: it may read and write any RAM.
void Machine::boot(const Boot& boot) {
  until_ = boot.until;
  if (until_) trap(*until_);
  const std::vector<Probe*> probes = std::exchange(probes_, {});
  is_booting_ = true;
  if (boot.from.cell)
    map_in(boot.from.address,
           descriptor_.hardware.space.bank_of(descriptor_.resting.at(boot.from)).value_or(0));
  enter(boot.from.address, 0);
  const Progress progress = execute(kMostBootCycles);
  is_booting_ = false;
  until_.reset();
  probes_ = probes;

  if (!boot.until.value_or(BankedAddress{return_address_}).is_at(board_.memory.at(progress.pc))) {
    board_.incidents.clear();
    if (progress.pc != return_address_) judge_no_return(progress, kMostBootCycles);
    const PropertySet broken = board_.incidents.broken();
    const std::string goal =
        boot.until ? "reach " + place_name(descriptor_, descriptor_.resting.at(*boot.until)) : "return";
    throw InputError(
        descriptor_.file, boot.line,
        fmt::format("the [boot] code did not {}: {}{}", goal,
                    broken.empty() ? "it returned first" : explain_incident(*this, broken.first()),
                    broken.has(Property::termination)
                        ? "; [stubs] can pass over a routine that waits for hardware"
                        : ""));
  }
  if (boot.until && !descriptor_.memory.stack) place_stack(top_of(descriptor_.cpu, slots_[slot::kSp]));
}

void Machine::guard_unwritable() {
  const MemoryMap& map = descriptor_.memory;
  std::vector<Range> ranges = *map.writable;
  for (const std::vector<Range>* more : {&map.scratch, &map.runtime})
    ranges.insert(ranges.end(), more->begin(), more->end());
  board_.memory.restrict_writes(ranges, {static_cast<std::uint16_t>(board_.stacks.floor),
                                         static_cast<std::uint16_t>(board_.stacks.top - 1)});
}

void Machine::check_calls(const Procedure& procedure) const {
  const Memory& memory = board_.memory;
  for (const Routine& step : procedure.steps) {
    if (!step.address()) continue;
    const std::optional<Location> entry = descriptor_.entry_of(step);
    if (!step.misplaced.empty() && !memory.has(*entry, Memory::kLogged))
      throw InputError(descriptor_.file, step.call->line, step.misplaced);
    // Without a bank of its own it runs in whichever is mapped in, which `set` may choose.
    const bool has_bank = step.bank && step.bank->constant();
    bool is_there = false;
    const auto look = [&](Physical cell) {
      is_there = is_there || memory.has(cell, Memory::kLoaded | Memory::kLogged) ||
                 stub_at({entry->address(), cell}) != nullptr;
    };
    if (entry)
      memory.space().for_each_cell(
          BankedAddress{entry->address(), has_bank ? std::optional(entry->cell()) : std::nullopt}, look);
    if (is_there) continue;
    const std::string bank = entry && has_bank ? memory.space().bank_name(*entry) : "";
    throw InputError(descriptor_.file, step.call->line,
                     fmt::format("the call {} goes to ${:04X}{}, outside the image, which loads {}",
                                 in_quotes(step.call->text), *step.address(),
                                 bank.empty() ? "" : " in " + bank, loaded_ranges(descriptor_.images)));
  }
}

}  // namespace listcheck::detail
