#include "machine/run/interrupter.hpp"

#include <fmt/core.h>

#include <tuple>
#include <utility>

#include "machine/run/explain.hpp"
#include "props/names.hpp"

namespace listcheck::detail {
namespace {

// cc65's stack pointer changes a byte at a time, so an interrupt may find it a page out.
constexpr std::uint16_t kPage = 0x100;
constexpr std::uint16_t kDeepestCStack = 0x800;

Descriptor for_stand_in(Descriptor descriptor) {
  descriptor.spec.skipped.add(Property::cycles);
  descriptor.spec.reuse = Reuse::any;
  return descriptor;
}

// Among those that make the calls and read their answers.
bool any_expression(const Procedure& procedure, bool (*test)(const Expression&)) {
  const auto passes = [&](const std::optional<Expression>& each) { return each && test(*each); };
  bool any = passes(procedure.result) || passes(procedure.failed);
  for (const Routine& step : procedure.steps) {
    any = any || (step.call && test(step.call->value)) || passes(step.returned) || passes(step.failed);
    for (const Assignment& input : step.inputs) any = any || test(input.value) || test(input.address);
  }
  return any;
}

bool is_masked(const CoreState& state) {
  if (const auto* mos = std::get_if<Mos6502State>(&state)) return mos->masked;
  if (const auto* z80 = std::get_if<Z80State>(&state)) return !z80->iff1;
  return !std::get<Sm83State>(state).ime;
}

void mask(CoreState& state) {
  if (auto* mos = std::get_if<Mos6502State>(&state)) mos->masked = true;
  if (auto* z80 = std::get_if<Z80State>(&state)) z80->iff1 = z80->iff2 = false;
  if (auto* sm83 = std::get_if<Sm83State>(&state)) sm83->ime = false;
}

// Records an operation's first instructions.
class Opening final : public Probe {
 public:
  Opening(const Descriptor& descriptor, std::uint32_t length) : left_(length), recorder_(descriptor) {}

  void calling(Machine& machine, const Routine& routine) override { recorder_.calling(machine, routine); }
  void before(Machine& machine, Location pc) override { recorder_.before(machine, pc); }
  void after(Machine& machine, const Retired& retired) override {
    if (left_ == 0) return;
    --left_;
    recorder_.after(machine, retired);
  }
  Executed last(const Machine& machine) const { return recorder_.path(machine).back(); }

 private:
  std::uint32_t left_;
  Recorder recorder_;
};

}  // namespace

Interrupter::Interrupter(const Machine& original)
    : original_(original),
      interrupt_(*original.descriptor().interrupt),
      stand_in_(for_stand_in(original.descriptor())),
      machine_(stand_in_.machine()),
      memory_(machine_.memory()),
      timeline_(interrupt_.nmi) {
  const Descriptor& descriptor = original.descriptor();
  for (const Procedure& procedure : descriptor.procedures) {
    is_told_counts_.push_back(any_expression(procedure, [](const Expression& each) {
      return each.uses(slot::kLive) || each.uses(slot::kLength);
    }));
    reads_memory_.push_back(
        any_expression(procedure, [](const Expression& each) { return each.bytes_read() != 0; }));
  }
  for (const std::vector<Range>* ranges : {&interrupt_.saves, &descriptor.memory.runtime})
    for_each_cell(memory_.space(), *ranges, [this](Physical cell) { always_saved_.push_back(cell); });
  mapper_cells_ = memory_.mapper_cells();
  always_saves_banks_ = interrupt_.saves_banks;
  for_each_address(interrupt_.saves,
                   [this](std::uint16_t address) { always_saves_banks_ |= memory_.is_decoded(address); });
  find_temporaries();
  machine_.call_runner_ = this;
}

void Interrupter::find_temporaries() {
  const auto add = [this](Physical cell) { is_temporary_[cell] = !memory_.has(cell, Memory::kWatched); };
  const Stacks& stacks = machine_.board_.stacks;
  for (std::uint32_t address = stacks.floor; address < stacks.top; ++address) add(memory_.at(address));
  for (std::uint16_t below = 1; stacks.c_pointer && below <= kPage; ++below)
    add(memory_.at(stacks.c_top - below));
  for_each_cell(memory_.space(), machine_.descriptor().memory.scratch, add);
  for_each_cell(memory_.space(), machine_.descriptor().memory.runtime, add);
}

void Interrupter::take_state() {
  taken_ir_ = original_.board().lasting_ir;
  rewind();
  const Memory& source = original_.memory();
  for (const Physical address : taken_) memory_.take_into_baseline(address, source);
  taken_.assign(source.journal().begin(), source.journal().end());
  taken_.insert(taken_.end(), source.log().begin(), source.log().end());
  for (const Physical address : taken_) memory_.take_into_baseline(address, source);
}

void Interrupter::rewind() {
  machine_.board_.lasting_ir = taken_ir_;
  memory_.rewind();
  memory_.drain_log();
}

void Interrupter::list_changes(std::vector<std::uint32_t>& changes) {
  memory_.drain_log();
  changes.clear();
  for (const Physical address : memory_.journal()) {
    const Memory::Cell content = memory_.content(address);
    if (content != memory_.content_at_baseline(address) && !is_temporary_.get(address))
      changes.push_back(index_of(address) << 8 | (content & Memory::kByte));
  }
  std::sort(changes.begin(), changes.end());
}

Outcome Interrupter::survey(const Call& call, const Timeline::Look& look) {
  rewind();
  timeline_.report_to(look);
  machine_.attach(timeline_);
  phase_ = Phase::surveying;
  calls_ = 0;
  const Outcome outcome = stand_in_.apply(call);
  phase_ = Phase::plain;
  machine_.detach(timeline_);
  return outcome;
}

Raced Interrupter::race(const Call& call, InterruptPoint point, const Call* handler) {
  rewind();
  moment_ = &timeline_.moments()[point];
  handler_ = handler;
  raced_ = {};
  phase_ = Phase::racing;
  calls_ = 0;
  raced_.interrupted = stand_in_.apply(call);
  phase_ = Phase::plain;
  complain(raced_.interrupted, "the interrupted call");
  raced_.answer_is_lost = is_answer_lost(machine_.last_procedure());
  return std::move(raced_);
}

// Runs one of an operation's calls, which the machine has entered.
Progress Interrupter::run_call() {
  if (phase_ == Phase::handling) {
    mask(machine_.state_);
    footprint_.take_log(memory_);
    // What the handler switches in order to make its call, it switches back.
    saves_banks_ |= calls_of_handler_++ == 0 &&
                    std::any_of(mapper_cells_.begin(), mapper_cells_.end(),
                                [this](Physical cell) { return memory_.has(cell, Memory::kLogged); });
  }
  if (phase_ == Phase::plain || phase_ == Phase::handling) return machine_.execute(kMostCallCycles);

  const std::uint32_t call = calls_++;
  // One step may mask interrupts for those that follow.
  if (call != 0 && was_masked_) mask(machine_.state_);
  if (phase_ == Phase::surveying) timeline_.begin_call(call);
  if (phase_ == Phase::racing && call == moment_->call) {
    if (moment_->cycles != 0) machine_.execute(moment_->cycles - 1);
    take_interrupt(moment_->cycles != 0 ? moment_->last.progress.last : moment_->pc);
  }
  const Progress progress = machine_.execute(kMostCallCycles);
  was_masked_ = is_masked(machine_.state_);
  return progress;
}

void Interrupter::take_interrupt(Location last) {
  memory_.drain_log();
  const std::uint32_t stack_top = push_registers(last);
  footprint_.clear();
  if (handler_ == nullptr) return;
  for (const Physical address : memory_.log()) footprint_.note_passing(address);
  const Shown shown = memory_.mapper().shown();
  save_memory();
  run_handler(stack_top);
  footprint_.take_log(memory_);
  put_back();
  if (!memory_.mapper().shows(shown)) footprint_.note_moved_banks();
}

void Interrupter::put_back() {
  if (saves_banks_) saved_cells_.insert(saved_cells_.end(), saved_mapper_.begin(), saved_mapper_.end());
  for (const SavedCell& cell : saved_cells_) {
    if (memory_.has(cell.address, Memory::kLogged)) footprint_.note_passing(cell.address);
    memory_.put_content(cell.address, cell.content);
  }
}

// Gives the top of the stack that is left.
std::uint32_t Interrupter::push_registers(Location last) {
  const Cpu cpu = machine_.descriptor().cpu;
  const Number* slots = machine_.slots();
  std::uint16_t address = 0;
  for (std::uint16_t i = 0; i < saved_bytes(cpu); ++i) {
    const bool is_byte = is_6502(cpu) && i >= 2;
    const Number saved = slots[i < 2 ? slot::kPc : slot::kFirstRegister + (i - 2) / (is_byte ? 1 : 2)];
    const auto byte = static_cast<std::uint8_t>(is_byte || i % 2 == 1 ? saved : saved >> 8);
    address = pushed_at(cpu, slots[slot::kSp], i + 1);
    if (memory_.is_guarded(address, Memory::kPushGuarded)) {
      machine_.board_.guarded_write(address, byte, last.address(), address);
    } else {
      memory_.store(address, byte);
    }
  }
  return is_6502(cpu) ? pushed_at(cpu, address, 2) + 1 : address == 0 ? kAddresses : address;
}

// A handler in C has a C stack of its own. Lending it the call's, and putting that back, comes to the same.
void Interrupter::save_memory() {
  saved_cells_.clear();
  saved_mapper_.clear();
  for (const Physical cell : mapper_cells_) saved_mapper_.push_back({cell, memory_.content(cell)});
  const auto is_banked = [](const Routine& step) { return step.bank.has_value(); };
  const std::vector<Routine>& steps = machine_.descriptor().procedures[handler_->operation].steps;
  saves_banks_ = always_saves_banks_ || std::any_of(steps.begin(), steps.end(), is_banked);
  const auto save = [this](Physical address) { saved_cells_.push_back({address, memory_.content(address)}); };
  std::for_each(always_saved_.begin(), always_saved_.end(), save);
  const Stacks& stacks = machine_.board_.stacks;
  if (!stacks.c_pointer) return;
  const auto depth = static_cast<std::uint16_t>(stacks.c_top - memory_.word(*stacks.c_pointer) + kPage);
  for (std::uint16_t below = 1; below <= std::min(depth, kDeepestCStack); ++below) {
    if (!memory_.has(stacks.c_top - below, Memory::kWatched)) save(memory_.at(stacks.c_top - below));
  }
}

void Interrupter::run_handler(std::uint32_t stack_top) {
  Machine& m = machine_;
  auto under_way = std::tie(m.state_, m.procedure_, m.noise_, m.is_first_call_, m.own_list_, m.own_node_,
                            m.at_entry_, m.shown_at_entry_, m.board_.stacks, m.board_.incidents,
                            m.board_.deepest, m.board_.puller, m.board_.pulled);
  const auto saved = std::apply([](const auto&... each) { return std::tuple(each...); }, under_way);
  saved_slots_ = m.slots_;

  m.board_.stacks.top = stack_top;
  phase_ = Phase::handling;
  calls_of_handler_ = 0;
  if (reads_memory_[handler_->operation]) footprint_.note_partial();
  m.attach(footprint_);
  raced_.handler = stand_in_.apply(*handler_);
  m.detach(footprint_);
  phase_ = Phase::racing;
  complain(raced_.handler, "the handler");

  under_way = saved;
  std::copy(saved_slots_.begin(), saved_slots_.end(), m.slots_.begin());
}

void Interrupter::complain(const Outcome& outcome, std::string_view where) {
  if (outcome.broken.empty() || !raced_.complaint.empty()) return;
  const Property property = outcome.broken.first();
  raced_.complaint =
      fmt::format("{} breaks {}: {}", where, name_of(property), explain_incident(machine_, property));
}

bool Interrupter::is_answer_lost(const Procedure& procedure) const {
  const auto is_lost = [this](const std::optional<Expression>& answer) {
    if (!answer || answer->bytes_read() == 0) return false;
    const std::vector<Location> read = answer->addresses(machine_.frame());
    return std::any_of(read.begin(), read.end(), [this](Physical address) {
      return footprint_.has_changed(address) && memory_.has(address, Memory::kWatched);
    });
  };
  return is_lost(procedure.result) || is_lost(procedure.failed) ||
         std::any_of(procedure.steps.begin(), procedure.steps.end(),
                     [&](const Routine& step) { return is_lost(step.failed); });
}

InterruptPoint Interrupter::first_open_from(InterruptPoint point) const {
  const std::vector<Timeline::Moment>& moments = timeline_.moments();
  while (point < moments.size() && !moments[point].is_open) ++point;
  return point < moments.size() ? point : kNoPoint;
}

InterruptPoint Interrupter::next_point(InterruptPoint point) const {
  const std::vector<Timeline::Moment>& moments = timeline_.moments();
  while (++point < moments.size()) {
    if (moments[point].is_fresh || footprint_.meets(moments[point].last)) return first_open_from(point);
  }
  return kNoPoint;
}

Executed Interrupter::instruction_at(const Call& call, InterruptPoint point) {
  rewind();
  Opening opening(machine_.descriptor(), std::max<InterruptPoint>(point, 1));
  machine_.attach(opening);
  stand_in_.apply(call);
  machine_.detach(opening);
  return opening.last(machine_);
}

std::string Interrupter::describe(InterruptPoint point) const {
  const Timeline::Moment& moment = timeline_.moments()[point];
  const char* kind = interrupt_.nmi ? "an NMI" : "an interrupt";
  if (moment.cycles != 0)
    return fmt::format("{} after {}", kind, explain_instruction(original_, moment.last.progress.last));
  const std::string first = explain_instruction(original_, moment.pc);
  if (point == 0) return fmt::format("{} just after the call, before {}", kind, first);
  return fmt::format("{} between two steps, after {} and before {}", kind,
                     explain_instruction(original_, timeline_.moments()[point - 1].pc), first);
}

std::unique_ptr<InterruptStage> EmulatedSubject::interrupt_stage() {
  return std::make_unique<Interrupter>(machine_);
}

}  // namespace listcheck::detail
