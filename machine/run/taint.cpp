#include "machine/run/taint.hpp"

#include <fmt/core.h>

#include <utility>

#include "machine/run/noise_source.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

using namespace operand;

// A place is a cell. These two lie among the mapper's, where no register can.
constexpr Location kPlaceOfI{0, kFirstMapperCell + kMostRegisters}, kPlaceOfR{0, kPlaceOfI.cell() + 1};

bool is_memory(Location place) { return place != kPlaceOfI && place != kPlaceOfR; }

// The last call's bit stands for all that follow it too.
constexpr unsigned kFirstCall = kRead, kCalls = 22;
constexpr std::uint64_t kParts = only(kFirstCall) - 1;
constexpr std::uint64_t kComputed = only(62), kSavedFlags = only(63);

}  // namespace

std::string name_of_noise_place(const Descriptor& descriptor, std::uint32_t place) {
  const Location at = descriptor.hardware.space.locate(Physical{place});
  return is_memory(at) ? place_name(descriptor, at) : at == kPlaceOfI ? "i" : "r";
}

TaintTracer::TaintTracer(Machine& machine, Places followed, Places from_init)
    : machine_(machine),
      descriptor_(machine.descriptor()),
      parts_(parts_of(descriptor_.cpu)),
      followed_(std::move(followed)),
      from_init_(std::move(from_init)),
      table_(descriptor_.cpu, machine.core(), descriptor_.hardware.is_given()) {
  FixedSlots all_set{};
  NoiseSource(1).fill(descriptor_.cpu, all_set.data());
  for (unsigned part = 0; part < parts_.size(); ++part) {
    const Register& each = parts_[part];
    parts_by_slot_[each.slot] |= only(part);
    const bool is_mask =
        is_6502(descriptor_.cpu) ? each.bits() == Mos6502State::kMasked : each.shift == ir::kMaskedBit;
    if (is_mask) mask_part_ = part;
    if (is_mask || each.of(all_set.data()) != 0) noisy_ |= only(part);
    if (each.slot == slot::kIr && (each.bits() & (ir::kI | ir::kTopOfR)) != 0)
      lasting_parts_.emplace_back(part, each.bits() == ir::kI ? kPlaceOfI : kPlaceOfR);
  }
  for (const std::vector<Range>* ranges : {&descriptor_.memory.scratch, &descriptor_.memory.runtime})
    for_each_cell(descriptor_.hardware.space, *ranges, [this](Physical cell) { is_scratch_[cell] = true; });
  for (const std::optional<Formula>& field : descriptor_.fields)
    fields_roam_ |= field && field->value.follows_pointer();
}

void TaintTracer::begin_step() {
  ++step_;
  calls_ = 0;
  tainted_ = 0;
  tainted_places_.clear();
  saved_flags_.clear();
  read_.clear();
  machine_.attach(*this);
}

std::vector<NoiseInput> TaintTracer::end_step() {
  machine_.detach(*this);
  for (const Location place : tainted_places_) {
    if (cells_[place].taint == 0 || !lasts(place)) continue;
    if (followed_.contains(index_of(place))) depend_on(cells_[place].taint);
    if (was_stored_[place]) continue;
    was_stored_[place] = true;
    notes_.stored.insert(index_of(place));
    if (is_memory(place) && (fields_roam_ || machine_.memory().has(place, Memory::kWatched)))
      notes_.read.insert(index_of(place));
  }
  return read_;
}

bool TaintTracer::lasts(Location place) const {
  if (!is_memory(place) || machine_.memory().has(place, Memory::kWatched)) return true;
  if (is_scratch_.get(place) || cells_.get(place).is_pushed) return false;
  const Mainboard& board = machine_.board();
  const std::uint32_t address = place.address();
  const bool may_be_stack =
      (address >= board.stacks.floor && address < board.stacks.top) ||
      (address < board.stacks.c_top && board.stacks.c_top - address <= Stacks::kDeepestC);
  return !may_be_stack || (board.stack_watch != nullptr && !board.stack_watch->is_stack_only.get(place));
}

std::string TaintTracer::names_of(std::span<const NoiseInput> inputs) const {
  std::vector<std::string> names;
  for (const NoiseInput input : inputs) {
    const std::string name(parts_[input.part].name);
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return join(names, ", ");
}

void TaintTracer::note_untried(std::span<const NoiseInput> inputs) {
  assume(fmt::format("holds under every mix of {}, which it reads without being given; each was varied alone",
                     names_of(inputs)));
}

NoiseNotes TaintTracer::take_notes() { return std::exchange(notes_, {}); }

std::uint32_t TaintTracer::value_of(NoiseInput input, std::uint32_t noise) const {
  NoiseSource source(noise);
  FixedSlots slots;
  for (unsigned call = 0; call <= input.call; ++call) source.fill(descriptor_.cpu, slots.data());
  return static_cast<std::uint32_t>(parts_[input.part].of(slots.data()));
}

// Of the operation under way.
void TaintTracer::assume(const std::string& rest) {
  const Procedure* procedure = &machine_.last_procedure();
  const std::string name = procedure == &descriptor_.init
                               ? "init"
                               : descriptor_.spec.operations[procedure - descriptor_.procedures.data()].name;
  notes_.assumptions.insert(name + " " + rest);
}

TaintTracer::Taint TaintTracer::noise_in(unsigned part) const {
  return only(part) | only(kFirstCall + std::min(calls_, kCalls) - 1);
}

TaintTracer::Taint TaintTracer::sources_of(Taint taint) const {
  if ((taint & kSavedFlags) == 0) return taint;
  Taint all = 0;
  for (const Taint flag : saved_flags_[taint & ~kSavedFlags]) all |= flag;
  return all;
}

Set TaintTracer::parts_in(std::uint32_t slot, Number bits) const {
  Set found = 0;
  for_each(slot < slot::kFixed ? parts_by_slot_[slot] : 0, [&](unsigned part) {
    if ((parts_[part].bits() & bits) != 0) found |= only(part);
  });
  return found;
}

inline void TaintTracer::set(unsigned each, Taint taint) {
  taints_[each] = taint;
  tainted_ = (tainted_ & ~only(each)) | Set{taint != 0} << each;
}

inline TaintTracer::Taint TaintTracer::load(Physical place) {
  const Cell& cell = cells_[place];
  if (cell.step == step_) return cell.taint;
  if (!cell.was_read) [[unlikely]]
    note_first_read(place);
  return 0;
}

void TaintTracer::note_first_read(Physical place) {
  cells_[place].was_read = 1;
  notes_.read.insert(index_of(place));
  if (!from_init_.contains(index_of(place))) return;
  notes_.assumptions.insert(
      fmt::format("any value will do in {}, where init stores a register that it is not given; one was tried",
                  name_of_noise_place(descriptor_, index_of(place))));
}

void TaintTracer::store(Location place, Taint taint, bool is_pushed) {
  if (is_memory(place) && machine_.memory().region(place) != Memory::Region::ram) return;
  Cell& cell = cells_[place];
  if (taint != 0 && (cell.step != step_ || cell.taint == 0)) tainted_places_.push_back(place);
  cell = {taint, step_, is_pushed, cell.was_read};
}

void TaintTracer::depend_on(Taint taint) {
  const Taint sources = sources_of(taint);
  for_each(sources & kParts, [&](unsigned part) {
    if (part == mask_part_) return assume("is called with interrupts enabled, which it looks at");
    for_each(sources >> kFirstCall & (only(kCalls) - 1), [&](unsigned call) {
      const NoiseInput input{static_cast<std::uint16_t>(call), static_cast<std::uint8_t>(part),
                             static_cast<std::uint8_t>(std::popcount(parts_[part].mask))};
      if (std::find(read_.begin(), read_.end(), input) == read_.end()) read_.push_back(input);
      if (call == kCalls - 1 && calls_ > kCalls)
        assume(fmt::format("holds whatever is in {} after its first {} calls", parts_[part].name, kCalls));
    });
  });
}

void TaintTracer::starting(Machine&) { calls_ = 0; }

void TaintTracer::evaluating(Machine& machine, const Expression& expression) {
  for (const Term& term : expression.terms()) {
    if (term.operation != Operator::leaf || term.leaf.is_constant()) continue;
    const auto bits = static_cast<Number>(term.leaf.mask << term.leaf.shift);
    for_each(parts_in(term.leaf.slot, bits) & tainted_, [this](unsigned part) { depend_on(taints_[part]); });
  }
  if (expression.bytes_read() == 0) return;
  for (const Location address : expression.addresses(machine.frame())) depend_on(load(address));
}

void TaintTracer::filled_with_noise(Machine& machine) {
  ++calls_;
  tainted_ = noisy_;
  for_each(noisy_, [this](unsigned part) { taints_[part] = noise_in(part); });
  for (const auto& [part, place] : lasting_parts_) {
    if ((ir::lasting_bits(machine.board().lasting_ir) & parts_[part].bits()) != 0)
      set(part, cells_[place].step == step_ ? cells_[place].taint : 0);
  }
}

void TaintTracer::assigned(Machine&, const Assignment& assignment) {
  for_each(parts_in(assignment.reg.slot, assignment.reg.bits()), [this](unsigned part) { set(part, 0); });
}

void TaintTracer::storing(Machine&, const CallersWrite& write) {
  if (write.write.space == Space::memory) store(write.to, 0);
}

void TaintTracer::calling(Machine& machine, const Routine&) {
  for (const Register& kept : machine.last_procedure().keeps)
    for_each(parts_in(kept.slot, kept.bits()), [this](unsigned part) { at_entry_[part] = taint_of(part); });
  // The return address may lie where an earlier call of the step pushed noise.
  const Number lowest = machine.slots()[slot::kSp] + (is_6502(descriptor_.cpu) ? 1 : 0);
  for (const Number address : {lowest, lowest + 1}) store(machine.memory().written_at(address), 0, true);
}

void TaintTracer::before(Machine& machine, Location pc) {
  const Memory& memory = machine.memory();
  const auto at = [&](unsigned offset) { return memory.byte(pc.address() + offset); };
  flow_ = &table_.of({at(0), at(1), at(2), at(3)});
}

TaintTracer::Taint TaintTracer::result_of(const Dataflow::Result& result) {
  using Kind = Dataflow::Result::Kind;
  const Set from = result.from & tainted_;
  if (from == 0) return 0;
  const Taint first = taints_[std::countr_zero(from)];
  if (result.kind == Kind::copy) return first;
  if (result.kind == Kind::bit && (first & kSavedFlags) != 0)
    return saved_flags_[first & ~kSavedFlags][parts_[result.to].shift];
  if (result.kind == Kind::flags) {
    std::array<Taint, 8>& saved = saved_flags_.emplace_back();
    for_each(from, [&](unsigned flag) { saved[parts_[flag].shift] = taints_[flag]; });
    return kSavedFlags | (saved_flags_.size() - 1);
  }
  Taint all = kComputed;
  for_each(from, [&](unsigned source) { all |= sources_of(taints_[source]); });
  return all;
}

void TaintTracer::after(Machine&, const Retired& retired) {
  if (retired.is_stub) return;
  const Dataflow& flow = *flow_;
  tainted_ &= kParts;
  const auto take = [this](unsigned each, Physical address) {
    if (const Taint taint = load(address); taint != 0) set(each, taint);
  };
  for (unsigned i = 0; i < retired.reads.count; ++i) take(kRead + i, retired.reads.addresses[i]);
  // Code may keep a variable in an operand.
  for_each(flow.involved >> kCode & 0xF,
           [&](unsigned i) { take(kCode + i, retired.progress.last.cell() + i); });

  if ((flow.involved & tainted_) != 0) {
    for_each(flow.steering & tainted_, [this](unsigned each) { depend_on(taints_[each]); });
    if ((flow.sources & tainted_) == 0) {
      tainted_ &= ~flow.changed;
    } else {
      std::array<Taint, kCount> results;
      for (const Dataflow::Result& result : flow.results) results[result.to] = result_of(result);
      for (const Dataflow::Result& result : flow.results) set(result.to, results[result.to]);
    }
  }
  for (unsigned i = 0; i < retired.write_count; ++i) {
    if (retired.met_mapper) depend_on(taint_of(kWritten + i));
    store(retired.writes[i].to, taint_of(kWritten + i), retired.writes[i].is_push);
  }
  for (const auto& [part, place] : lasting_parts_) {
    if ((flow.sources & only(part)) != 0) load(place);
    if ((flow.changed & only(part)) != 0) store(place, taint_of(part));
  }
}

void TaintTracer::returned(Machine& machine) {
  // One that still holds its own noise has been kept, whatever that was.
  for (const Register& kept : machine.last_procedure().keeps) {
    for_each(parts_in(kept.slot, kept.bits()), [this](unsigned part) {
      if (taint_of(part) == at_entry_[part]) return;
      depend_on(at_entry_[part]);
      depend_on(taint_of(part));
    });
  }
  if (is_6502(descriptor_.cpu) && (machine.slots()[slot::kP] & Mos6502State::kDecimal) != 0)
    assume("is followed by a 'cld', as it can return in decimal mode");
}

}  // namespace listcheck::detail
