#include "machine/run/timeline.hpp"

#include <utility>

namespace listcheck::detail {

void Timeline::starting(Machine& machine) {
  moments_.clear();
  for (const Physical address : exposed_addresses_) exposed_at_[address] = kNoPoint;
  exposed_addresses_.clear();
  exposed_points_.clear();
  const auto& fields = machine.descriptor().fields;
  fields_roam_ = std::any_of(fields.begin(), fields.end(), [](const std::optional<Formula>& field) {
    return field && field->value.follows_pointer();
  });
}

void Timeline::begin_call(std::uint32_t call) {
  next_ = {.call = call};
  lowest_sp_ = 0xFFFF;
  // The call's `set` may have written anything.
  fields_changed_ = stack_changed_ = true;
}

void Timeline::before(Machine& machine, Location pc) {
  FixedSlots registers;
  machine.core().save(machine.core_state(), registers.data());
  const auto sp = static_cast<std::uint16_t>(registers[slot::kSp]);
  stack_changed_ |= std::exchange(sp_, sp) != sp;
  next_.pc = pc;
  // A stub is no instruction, and the moment after it stands for the one before.
  next_.is_open = (!machine.memory().has(pc, Memory::kTrap) || machine.stub_at(pc) == nullptr) &&
                  (ignores_mask_ || machine.core().accepts_interrupt(machine.core_state()));
  next_.is_fresh |= next_.is_open && sp < lowest_sp_;
  const auto point = static_cast<InterruptPoint>(moments_.size());
  moments_.push_back(next_);
  if (!next_.is_open) return;
  lowest_sp_ = std::min(lowest_sp_, sp);
  if (std::exchange(stack_changed_, false)) expose_stack(machine, point);
  if (std::exchange(fields_changed_, false)) (*look_)(point);
}

void Timeline::after(Machine& machine, const Retired& retired) {
  next_.cycles += retired.progress.cycles;
  next_.last = retired;
  next_.is_fresh = false;
  stack_changed_ |= retired.write_count != 0 || retired.met_mapper;
  fields_changed_ |= retired.is_stub;
  for (const Physical address : retired.reads) {
    if (exposed_at_.get(address) != kNoPoint) note_exposed(std::exchange(exposed_at_[address], kNoPoint));
  }
  for (std::size_t i = 0; i < retired.write_count; ++i) {
    const Physical address = retired.writes[i].to;
    exposed_at_[address] = kNoPoint;
    fields_changed_ |= fields_roam_ || machine.memory().has(address, Memory::kWatched);
  }
}

// Pushing onto the free part of the stack does no harm, unless the call goes on to read what lay there.
void Timeline::expose_stack(const Machine& machine, InterruptPoint point) {
  const Cpu cpu = machine.descriptor().cpu;
  const Stacks& stacks = machine.board().stacks;
  for (std::uint16_t nth = 1; nth <= saved_bytes(cpu); ++nth) {
    const std::uint16_t address = pushed_at(cpu, sp_, nth);
    const bool is_stack = address >= stacks.floor && address < stacks.top;
    const Memory& memory = machine.memory();
    const Physical cell = memory.written_at(address);
    if (!is_stack || memory.has(cell, Memory::kWatched | Memory::kLoaded) ||
        memory.is_guarded(address, Memory::kPushGuarded))
      return note_exposed(point);
    if (std::exchange(exposed_at_[cell], point) == kNoPoint) exposed_addresses_.push_back(cell);
  }
}

void Timeline::note_exposed(InterruptPoint point) {
  if (exposed_points_.empty() || exposed_points_.back() != point) exposed_points_.push_back(point);
}

}  // namespace listcheck::detail
