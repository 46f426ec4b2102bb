#include "machine/run/machine.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostCountedCycles = std::numeric_limits<std::uint32_t>::max();
constexpr Number kSm83Af = 0xFFF0;

constexpr std::uint32_t cycles_of_return(Cpu cpu) { return is_6502(cpu) ? 6 : cpu == Cpu::sm83 ? 4 : 10; }

constexpr std::uint16_t in_stack_page(Number address) { return 0x100 | (address & 0xFF); }

}  // namespace

const Core& core_of(Cpu cpu) {
  if (is_6502(cpu)) return cpu == Cpu::mos6502 ? mos6502_core() : wdc65c02_core();
  return cpu == Cpu::sm83 ? sm83_core() : z80_core(cpu == Cpu::z80n);
}

Machine::Machine(const Descriptor& descriptor, std::vector<Physical> watched)
    : descriptor_(descriptor),
      core_(core_of(descriptor.cpu)),
      is_6502_(is_6502(descriptor.cpu)),
      watched_(std::move(watched)),
      procedure_(&descriptor.init) {
  std::size_t olds = 0, assignments = 0;
  const auto make_room = [&](const Procedure& procedure) {
    olds = std::max(olds, procedure.olds.size());
    for (const Routine& step : procedure.steps) assignments = std::max(assignments, step.inputs.size());
  };
  make_room(descriptor.init);
  std::for_each(descriptor.procedures.begin(), descriptor.procedures.end(), make_room);
  for (const Stub& stub : descriptor.stubs) {
    assignments = std::max(assignments, stub.outputs.size());
    stubs_.push_back(&stub);
  }
  std::sort(stubs_.begin(), stubs_.end(),
            [](const Stub* left, const Stub* right) { return left->place.address < right->place.address; });
  slots_.resize(slot::kFirstOld + olds);
  // A correction may add an input.
  evaluated_.resize(assignments + 1);
  frame_ = {slots_.data(), board_.memory.cells()};
  board_.symbols = &descriptor.symbols;
  board_.cpu = descriptor.cpu;
}

Outcome Machine::rewind() {
  board_.memory.rewind();
  procedure_ = &descriptor_.init;
  board_.incidents = incidents_of_init_;
  board_.lasting_ir = ir_of_init_;
  std::copy(slots_of_init_.begin(), slots_of_init_.end(), slots_.begin());
  return outcome_of_init_;
}

Outcome Machine::perform(const Procedure& procedure, std::uint32_t noise) {
  procedure_ = &procedure;
  noise_ = NoiseSource(noise);
  is_first_call_ = true;
  own_list_ = slots_[slot::kList];
  own_node_ = slots_[slot::kNode];
  board_.incidents.clear();
  for (Probe* probe : probes_) probe->starting(*this);

  const Number most_cycles = procedure.max_cycles ? evaluate(*procedure.max_cycles) : kMostCountedCycles;
  Outcome outcome;
  bool returned = true;
  for (const Routine& step : procedure.steps) {
    returned = take_step(step, outcome);
    if (!returned || outcome.failed) break;
  }
  if (returned) {
    if (is_first_call_) remember_olds();
    if (procedure.failed && !outcome.failed) outcome.failed = evaluate(*procedure.failed) != 0;
    // Nothing depends on the result of a call that failed.
    if (const auto& result = procedure.result)
      outcome.result = to_word(outcome.failed ? (*result)(frame_) : evaluate(*result));
    if (outcome.cycles > most_cycles) [[unlikely]] {
      const auto allowed = static_cast<std::uint32_t>(std::max<Number>(most_cycles, 0));
      board_.incidents.note(Property::cycles, {.expected = allowed, .found = outcome.cycles});
    }
  }
  outcome.broken = board_.incidents.broken() - descriptor_.spec.skipped;
  return outcome;
}

void Machine::notify_evaluating(const Expression& expression) {
  for (Probe* probe : probes_) probe->evaluating(*this, expression);
}

// Says whether every call returned.
bool Machine::take_step(const Routine& step, Outcome& outcome) {
  if (step.each == Each::once) [[likely]]
    return call(step, outcome);
  const bool by_list = step.each == Each::list;
  const std::uint32_t count = by_list ? descriptor_.spec.lists : descriptor_.spec.capacity;
  bool returned = true;
  for (std::uint32_t index = 0; index < count && returned && !outcome.failed; ++index) {
    slots_[slot::kIndex] = index;
    slots_[by_list ? slot::kList : slot::kNode] = by_list ? index : descriptor_.handle(index);
    returned = call(step, outcome);
  }
  slots_[slot::kList] = own_list_;
  slots_[slot::kNode] = own_node_;
  return returned;
}

void Machine::make_noise() {
  noise_.fill(descriptor_.cpu, slots_.data());
  if (const std::uint32_t lasting = board_.lasting_ir; lasting != 0) [[unlikely]]
    slots_[slot::kIr] = (slots_[slot::kIr] & ~Number{ir::lasting_bits(lasting)}) | lasting;
  for (Probe* probe : probes_) probe->filled_with_noise(*this);
}

void Machine::evaluate_all(std::span<const Assignment> assignments) {
  Evaluated* evaluated = evaluated_.data();
  for (const Assignment& each : assignments) {
    evaluated->value = evaluate(each.value) >> each.shift;
    if (each.target > Assignment::Target::flag && each.target != Assignment::Target::stack) {
      evaluated->address = evaluate(each.address);
      if (each.bank) evaluated->bank = evaluate(*each.bank);
    }
    ++evaluated;
  }
}

void Machine::assign(std::span<const Assignment> assignments, std::uint16_t stacked_at) {
  const Evaluated* evaluated = evaluated_.data();
  for (const Assignment& each : assignments) {
    if (each.target <= Assignment::Target::flag) [[likely]] {
      const Number value = each.target == Assignment::Target::flag ? evaluated->value != 0 : evaluated->value;
      Number& held = slots_[each.reg.slot];
      held = (held & ~each.reg.bits()) | (value & each.reg.mask) << each.reg.shift;
      if (each.reg.slot == slot::kIr) held |= each.reg.bits() == ir::kI ? ir::kLoadedI : ir::kLoadedR;
      for (Probe* probe : probes_) probe->assigned(*this, each);
    } else {
      write_as_caller(each, *evaluated, stacked_at);
    }
    ++evaluated;
  }
  // Some bits of the flags do not exist.
  if (is_6502_) slots_[slot::kP] = (slots_[slot::kP] & ~Mos6502State::kBreak) | Mos6502State::kAlwaysSet;
  if (descriptor_.cpu == Cpu::sm83) slots_[slot::kAf] &= kSm83Af;
}

// What a caller's call instruction does, below the arguments that it stacked.
void Machine::enter(std::uint16_t address, std::uint16_t stacked_bytes) {
  const Number below = Number{board_.stacks.top} - stacked_bytes;
  if (is_6502_) {
    const auto pushed = static_cast<std::uint16_t>(return_address_ - 1);
    board_.memory.store(in_stack_page(below - 1), pushed >> 8);
    board_.memory.store(in_stack_page(below - 2), pushed & 0xFF);
    slots_[slot::kSp] = in_stack_page(below - 3);
  } else {
    board_.memory.store_bytes(below - 2, 2, return_address_);
    slots_[slot::kSp] = (below - 2) & 0xFFFF;
  }
  slots_[slot::kPc] = address;
  board_.puller = board_.memory.at(return_address_);
  board_.deepest = board_.stacks.floor;
  core_.begin(state_, slots_.data());
}

void Machine::remember_olds() {
  std::swap(slots_[slot::kList], own_list_);
  std::swap(slots_[slot::kNode], own_node_);
  std::uint32_t next = slot::kFirstOld;
  for (const Expression& old : procedure_->olds) slots_[next++] = evaluate(old);
  std::swap(slots_[slot::kList], own_list_);
  std::swap(slots_[slot::kNode], own_node_);
}

bool Machine::store(const Routine& step, Outcome& outcome) {
  if (is_first_call_) make_noise();
  evaluate_all(step.inputs);
  assign(step.inputs, 0);
  if (step.failed) outcome.failed = evaluate(*step.failed) != 0;
  return true;
}

bool Machine::call(const Routine& step, Outcome& outcome) {
  if (!step.call) return store(step, outcome);
  const Stacks& stacks = board_.stacks;
  const Stacked stacked = step.stacked;
  if (is_first_call_) {
    make_noise();
    slots_[slot::kSp] = (stacks.top - (is_6502_ ? 1 : 0)) & 0xFFFF;
  }
  const auto address = static_cast<std::uint16_t>(evaluate(step.call->value));
  if (step.bank) map_in(address, evaluate(*step.bank));
  evaluate_all(step.inputs);
  if (!is_first_call_) make_noise();
  if (stacks.c_pointer) board_.memory.store_bytes(*stacks.c_pointer, 2, Number{stacks.c_top} - stacked.bytes);
  assign(step.inputs, (stacked.on_c_stack ? stacks.c_top : stacks.top) - stacked.bytes);
  if (is_first_call_ && !procedure_->olds.empty()) remember_olds();
  is_first_call_ = false;
  for (const Register& kept : procedure_->keeps) at_entry_[kept.slot] = slots_[kept.slot];
  if (procedure_->keeps_banks) shown_at_entry_ = board_.memory.mapper().shown();
  enter(address, stacked.on_c_stack ? 0 : stacked.bytes);
  for (Probe* probe : probes_) probe->calling(*this, step);

  // This call may be a handler's, within another.
  const std::optional<BankedAddress> outer_until = std::exchange(until_, step.until);
  const Progress progress = call_runner_ == nullptr ? execute(kMostCallCycles) : call_runner_->run_call();
  const bool has_returned = has_arrived(progress.pc);
  until_ = outer_until;
  outcome.cycles += std::min(progress.cycles, kMostCountedCycles - outcome.cycles);
  if (!has_returned || progress.cycles > kMostCallCycles || progress.halt != Halt::running) [[unlikely]] {
    judge_no_return(progress, kMostCallCycles);
    return false;
  }
  check_return(step, progress.last);
  for (Probe* probe : probes_) probe->returned(*this);
  if (step.returned) slots_[slot::kReturned] = evaluate(*step.returned);
  if (step.failed) outcome.failed = evaluate(*step.failed) != 0;
  return true;
}

// From the core's state on, through stubs, until it stops or has taken more than `limit` cycles.
Progress Machine::execute(std::uint32_t limit) {
  Progress all{.last = board_.memory.at(return_address_),
               .pc = static_cast<std::uint16_t>(slots_[slot::kPc])};
  const auto add = [&all](Progress part) {
    all = {all.cycles + part.cycles, part.cycles != 0 ? part.last : all.last, part.pc, part.halt};
  };
  while (all.cycles <= limit) {
    const std::uint32_t budget = limit + 1 - all.cycles;
    if (all.halt == Halt::running)
      add(probes_.empty() ? core_.run(state_, board_, budget) : run_probed(all.pc, budget));
    core_.save(state_, slots_.data());
    if (has_arrived(all.pc)) [[likely]]
      break;
    // Start-up code waits for frames, and no interrupt comes here to end that.
    if (all.halt == Halt::waiting && is_booting_) {
      core_.load(state_, slots_.data());
      all.halt = Halt::running;
      continue;
    }
    if (all.halt != Halt::running) break;
    const Location pc = board_.memory.at(all.pc);
    if (const Stub* stub = stub_at(pc)) {
      add(run_stub(*stub, pc));
    } else if (all.cycles <= limit && board_.memory.is_code(pc)) {
      // The trap was for another bank or another call, or for the end of a bank.
      add(step_probed(all.pc));
      core_.save(state_, slots_.data());
    } else {
      break;
    }
  }
  board_.lasting_ir = slots_[slot::kIr] & ir::lasting_bits(slots_[slot::kIr]);
  return all;
}

Progress Machine::step_probed(std::uint16_t pc) {
  for (Probe* probe : probes_) probe->before(*this, board_.memory.at(pc));
  const Retired retired = core_.step(state_, board_);
  for (Probe* probe : probes_) probe->after(*this, retired);
  return retired.progress;
}

Progress Machine::run_probed(std::uint16_t pc, std::uint32_t budget) {
  Progress all{.pc = pc};
  while (!board_.memory.has(all.pc, kStopsCore) && all.cycles < budget && all.halt == Halt::running) {
    const Progress one = step_probed(all.pc);
    all = {all.cycles + one.cycles, one.last, one.pc, one.halt};
  }
  return all;
}

const Stub* Machine::stub_at(Location pc) const {
  auto found = std::lower_bound(stubs_.begin(), stubs_.end(), pc.address(),
                                [](const Stub* stub, std::uint16_t at) { return stub->place.address < at; });
  for (; found != stubs_.end() && (*found)->place.address == pc.address(); ++found) {
    if ((*found)->place.is_at(pc)) return *found;
  }
  return nullptr;
}

Progress Machine::run_stub(const Stub& stub, Location pc) {
  for (Probe* probe : probes_) probe->before(*this, pc);
  Memory& memory = board_.memory;
  // It stands for code, and reads what code would.
  const PageTable* pages = std::exchange(frame_.pages, &memory.mapper().reads());
  evaluate_all(stub.outputs);
  frame_.pages = pages;
  assign(stub.outputs, 0);

  std::uint16_t popped = stub.stacked.callee_pops ? stub.stacked.bytes : 0;
  if (const auto pointer = descriptor_.memory.c_stack_pointer; stub.stacked.on_c_stack && popped != 0) {
    memory.store_bytes(*pointer, 2, memory.word(*pointer) + std::exchange(popped, 0));
  }
  const Number sp = slots_[slot::kSp];
  const std::uint16_t target =
      is_6502_ ? (memory.byte(in_stack_page(sp + 1)) | memory.byte(in_stack_page(sp + 2)) << 8) + 1
               : memory.word(sp);
  slots_[slot::kSp] = is_6502_ ? in_stack_page(sp + 2 + popped) : (sp + 2 + popped) & 0xFFFF;
  slots_[slot::kPc] = target;
  core_.load(state_, slots_.data());

  const Retired retired{.progress = {cycles_of_return(descriptor_.cpu), pc, target}, .is_stub = true};
  for (Probe* probe : probes_) probe->after(*this, retired);
  return retired.progress;
}

void Machine::check_return(const Routine& step, Location last) {
  const Stacks& stacks = board_.stacks;
  const auto expect = [&](Incident::Kind kind, std::uint16_t expected, std::uint16_t found) {
    if (found != expected && !step.until) [[unlikely]]
      board_.incidents.note(Property::stack, {kind, last, {}, expected, found});
  };
  const std::uint32_t left = step.stacked.callee_pops ? 0 : step.stacked.bytes;
  expect(Incident::Kind::plain, stacks.top - (is_6502_ ? 1 : left), slots_[slot::kSp]);
  if (stacks.c_pointer) {
    expect(Incident::Kind::c_stack_moved, stacks.c_top, board_.memory.word(*stacks.c_pointer));
  }

  std::uint16_t position = 0;
  for (const Register& kept : procedure_->keeps) {
    const auto before = static_cast<std::uint32_t>(kept.of(at_entry_.data()));
    const auto after = static_cast<std::uint32_t>(kept.of(slots_.data()));
    if (after != before) [[unlikely]]
      board_.incidents.note(Property::kept_register,
                            {Incident::Kind::plain, last, {}, before, after, position});
    ++position;
  }
  if (procedure_->keeps_banks && !board_.memory.mapper().shows(shown_at_entry_)) [[unlikely]]
    note_moved_bank(last);
}

void Machine::note_moved_bank(Location last) {
  const Shown& shown = board_.memory.mapper().shown();
  const auto window = static_cast<std::uint16_t>(
      std::mismatch(shown.begin(), shown.end(), shown_at_entry_.begin()).first - shown.begin());
  const Location before(descriptor_.hardware.space.windows()[window].range.first, shown_at_entry_[window]);
  board_.incidents.note(Property::kept_register,
                        {Incident::Kind::bank_moved, last, before, 0, index_of(shown[window]), window});
}

}  // namespace listcheck::detail
