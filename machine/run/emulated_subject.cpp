#include "machine/run/emulated_subject.hpp"

#include <fmt/core.h>

#include <utility>

#include "machine/run/code_walk.hpp"
#include "machine/run/explain.hpp"
#include "machine/run/snapshots.hpp"
#include "machine/run/taint.hpp"
#include "props/checker.hpp"
#include "props/names.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

EmulatedSubject::EmulatedSubject(Descriptor descriptor)
    : descriptor_(std::move(descriptor)), fields_(descriptor_), machine_(descriptor_, fields_.watched()) {
  spec_ = descriptor_.spec;
  spec_.watched = watched_properties(descriptor_);
  handles_ = descriptor_.handles;
  for (const Formula& condition : descriptor_.invariants) {
    const Expression& value = condition.value;
    invariants_.push_back({&condition, value.uses(slot::kList) || value.uses(slot::kLength),
                           value.uses(slot::kNode) || value.uses(slot::kIndex) || value.uses(slot::kValue)});
  }
  for (const StackKind kind : {StackKind::cpu, StackKind::c}) {
    if (is_default_stack(descriptor_, kind)) default_stacks_.emplace_back(kind);
  }
  machine_.power_on();
  if (spec_.has_payload) payloads_.emplace(machine_);
  if (spec_.model == ModelKind::allocator) arena_.emplace(machine_);
  if (descriptor_.bucket && spec_.has_nodes()) check_buckets();
}

void EmulatedSubject::choose_init_noise() {
  const auto start_with = [this](std::uint32_t noise) {
    if (std::exchange(descriptor_.init_noise, noise) != noise) machine_.power_on();
  };
  const std::vector<Physical> described = fields_.watched();
  const auto is_unwritten = [this](Physical address) {
    return machine_.memory().has(address, Memory::kUnwritten);
  };
  // An unwritten field looks like 0, so the noise that leaves the most of them is the harshest. The last wins
  // a tie: a register that init forgot to clear then shows in later steps too.
  std::uint32_t harshest = 0;
  std::ptrdiff_t most_unwritten = 0;
  for (const std::uint32_t noise : {0, 2, 1}) {
    start_with(noise);
    if (!Checker(*this).start().empty()) {
      if (noise != 0)
        spec_.assumptions.emplace_back(
            "init may find anything in the registers and flags; it holds when they are all clear");
      return;
    }
    const std::ptrdiff_t unwritten = std::count_if(described.begin(), described.end(), is_unwritten);
    if (unwritten < most_unwritten) continue;
    most_unwritten = unwritten;
    harshest = noise;
  }
  if (harshest == descriptor_.init_noise) return;
  start_with(harshest);
  spec_.assumptions.emplace_back(
      "init may find anything in the registers and flags, and how much it writes depends on them");
}

void EmulatedSubject::cover_init_noise() {
  constexpr std::uint32_t kMostRuns = 600;
  Checker checker(*this);
  if (descriptor_.init.steps.empty() || !checker.start().empty()) return;
  const std::uint32_t chosen = descriptor_.init_noise;
  const auto holds_under = [&](std::uint32_t noise) {
    descriptor_.init_noise = noise;
    fresh_view_ = nullptr;
    machine_.power_on();
    return checker.start().empty();
  };
  TaintTracer tracer(machine_, {}, {});
  tracer.begin_step();
  holds_under(chosen);
  const std::vector<NoiseInput> read = tracer.end_step();
  noise_of_init_ = tracer.take_notes().stored;
  if (read.empty()) return;

  const std::string reads =
      fmt::format("init may find anything in {}, which it reads", tracer.names_of(read));
  if (!NoiseCover(tracer).run(chosen, kMostRuns, holds_under))
    return spec_.assumptions.push_back(
        fmt::format("{}; it fails under noise {}", reads, descriptor_.init_noise));
  holds_under(chosen);
  spec_.assumptions.push_back(reads + "; traces start from what it leaves for one value");
}

void EmulatedSubject::note_unwritten_fields() {
  Memory& memory = machine_.memory();
  if (!Checker(*this).start().empty()) return;
  memory.fill_unwritten(0xFF);
  Checker checker(*this);
  if (!checker.start().empty()) {
    const Finding& finding = checker.findings().front();
    const std::string place =
        finding.cell ? "; read from " + place_of(finding.cell->field, finding.cell->index) : "";
    spec_.assumptions.push_back(fmt::format(
        "RAM begins as 0. Where it does not, {} can break at init ({}{}). If start-up code clears "
        "it, list it in [memory] zeroed",
        name_of(finding.property), finding.message, place));
  }
  memory.fill_unwritten(0);
}

// Mutants and an interrupt's stand-in are made from the descriptor.
void EmulatedSubject::leave_out(std::span<const std::size_t> operations, const std::string& assumption) {
  Subject::leave_out(operations, assumption);
  descriptor_.spec.operations = spec_.operations;
}

Outcome EmulatedSubject::reset() {
  if (!is_recording_) return machine_.rewind();
  fresh_view_ = nullptr;
  return machine_.power_on();
}

void EmulatedSubject::set_variables(const Call& call) {
  Number* slots = machine_.slots();
  slots[slot::kList] = call.list();
  slots[slot::kFrom] = call.from();
  slots[slot::kNode] = from_word(call[Variable::node]);
  slots[slot::kAt] = from_word(call[Variable::at]);
  slots[slot::kKey] = static_cast<Number>(call.key());
  slots[slot::kValue] = static_cast<Number>(call.value());
  std::copy_n(&call.words[static_cast<std::size_t>(Variable::own)], kOwnVariables, slots + slot::kFirstOwn);
  slots[slot::kLive] = call.live;
  slots[slot::kLength] = spec_.has_nodes() ? call.length : call.live;
}

bool EmulatedSubject::admits(const Call& call) {
  set_variables(call);
  const std::vector<Formula>& conditions = descriptor_.procedures[call.operation].preconditions;
  return std::all_of(conditions.begin(), conditions.end(),
                     [this](const Formula& condition) { return machine_.evaluate(condition.value) != 0; });
}

Outcome EmulatedSubject::apply(const Call& call) {
  set_variables(call);
  const Outcome outcome = machine_.perform(descriptor_.procedures[call.operation], call.noise);
  said_failed_ = outcome.failed;
  if (payloads_) payloads_->note_writes();
  return outcome;
}

Word EmulatedSubject::read(Field field, std::uint32_t index) {
  return spec_.has(field) ? fields_.read(machine_.memory(), field, index) : 0;
}

void EmulatedSubject::observe(View& view) {
  if (!view.stale && &view == fresh_view_) [[likely]]
    return fields_.refresh(machine_.memory(), view);
  fields_.read_all(machine_.memory(), view);
  fresh_view_ = &view;
}

Number EmulatedSubject::bucket_of(Word key) {
  bucket_slots_[slot::kKey] = static_cast<Number>(key);
  return descriptor_.bucket->value(descriptor_.frame(bucket_slots_.data(), machine_.memory().cells()));
}

std::uint32_t EmulatedSubject::bucket(Word key) {
  if (!descriptor_.bucket) return static_cast<std::uint32_t>(key % spec_.lists);
  const auto list = static_cast<std::uint32_t>(bucket_of(key));
  return list < spec_.lists ? list : list % spec_.lists;
}

// Every key where there are few, and otherwise a spread of them.
void EmulatedSubject::check_buckets() {
  constexpr std::size_t kMostKeys = 1 << 16, kMostTerms = 1 << 22;
  const Word largest = all_ones(spec_.key_bits);
  const std::size_t count = std::min(kMostKeys, kMostTerms / descriptor_.bucket->value.size() + 1);
  Random random(0);
  for (Word i = 0; i < count && i <= largest; ++i) {
    const Word key = largest < count ? i : i == 0 ? largest : random.next() & largest;
    const Number list = bucket_of(key);
    if (list >= 0 && list < spec_.lists) continue;
    throw InputError(
        descriptor_.file, descriptor_.bucket->line,
        fmt::format("'bucket' gives {} for the key {}, but [lists] count is {}", list, key, spec_.lists));
  }
}

bool EmulatedSubject::payloads_hold(const Census& census) {
  if (payloads_->hold(census)) return true;
  damaged_node_ = census.label(payloads_->damage().slot);
  return false;
}

bool EmulatedSubject::holds(std::string_view key, const Formula& condition) {
  if (machine_.evaluate(condition.value) != 0) [[likely]]
    return true;
  false_key_ = key;
  false_condition_ = &condition;
  return false;
}

bool EmulatedSubject::all_hold(std::string_view key, std::span<const Formula> conditions) {
  return std::all_of(conditions.begin(), conditions.end(),
                     [&](const Formula& each) { return holds(key, each); });
}

bool EmulatedSubject::promises_hold(const Call& call, bool refused, const Census& census) {
  machine_.slots()[slot::kNode] = from_word(call[Variable::node]);
  machine_.slots()[slot::kLength] = length_of(call.list(), census);
  // Clearing or splicing nothing has only failed if the routine says so.
  const Growth growth = spec_.operations[call.operation].growth;
  const bool failed =
      call.misuse || (spec_.operations[call.operation].has_failed
                          ? said_failed_
                          : refused && growth != Growth::frees_many && growth != Growth::rearranges);
  const Procedure& procedure = descriptor_.procedures[call.operation];
  return failed ? all_hold("ensures_failed", procedure.ensures_failed)
                : all_hold("ensures", procedure.ensures);
}

Number EmulatedSubject::length_of(std::uint32_t list, const Census& census) const {
  return spec_.has_nodes() ? census.length(list) : census.live();
}

bool EmulatedSubject::holds_without_nodes(const Invariant& invariant, const Census& census) {
  Number* slots = machine_.slots();
  slots[slot::kLength] = census.live();
  const std::uint32_t count = !invariant.by_node                ? 1
                              : spec_.model == ModelKind::table ? spec_.table_slots
                                                                : census.live();
  for (std::uint32_t index = 0; index < count; ++index) {
    slots[slot::kIndex] = index;
    if (arena_ && invariant.by_node) {
      slots[slot::kNode] = from_word(census.handle(census.live_node(index)));
      slots[slot::kValue] = static_cast<Number>(census.value(census.live_node(index)));
    }
    if (!holds("invariants", *invariant.condition)) return false;
  }
  return true;
}

bool EmulatedSubject::invariant_holds(const Invariant& invariant, const Census& census) {
  if (!spec_.has_nodes()) return holds_without_nodes(invariant, census);
  Number* slots = machine_.slots();
  for (std::uint32_t list = 0; list < (invariant.by_list ? spec_.lists : 1); ++list) {
    slots[slot::kList] = list;
    if (invariant.by_list) slots[slot::kLength] = census.length(list);
    for (std::uint32_t index = 0; index < (invariant.by_node ? spec_.capacity : 1); ++index) {
      if (invariant.by_node && !census.is_live(static_cast<Slot>(index))) continue;
      slots[slot::kIndex] = index;
      slots[slot::kNode] = descriptor_.handle(index);
      if (!holds("invariants", *invariant.condition)) return false;
    }
  }
  return true;
}

bool EmulatedSubject::assertions_hold(const Call* call, bool refused, const Census& census) {
  false_condition_ = nullptr;
  machine_.slots()[slot::kLive] = census.live();
  if (call == nullptr
          ? !all_hold("ensures", descriptor_.init.ensures)
          : call->operation < descriptor_.procedures.size() && !promises_hold(*call, refused, census)) {
    return false;
  }
  return std::all_of(invariants_.begin(), invariants_.end(),
                     [&](const Invariant& invariant) { return invariant_holds(invariant, census); });
}

void EmulatedSubject::record(bool on) {
  if (on == is_recording_) return;
  is_recording_ = on;
  on ? machine_.attach(recorder_) : machine_.detach(recorder_);
  for (StackUse& use : default_stacks_) on ? machine_.attach(use) : machine_.detach(use);
  if (on) recorder_.clear();
}

void EmulatedSubject::watch(CodeWatcher& watcher, Footprints& footprints) {
  if (tracker_) machine_.detach(*tracker_);
  machine_.attach(tracker_.emplace(watcher, footprints));
  fresh_view_ = nullptr;
  machine_.power_on();
}

std::vector<SurveyedRoutine> EmulatedSubject::survey(const Footprints& footprints) {
  machine_.rewind();
  return survey_routines(machine_, footprints);
}

std::string EmulatedSubject::stack_advice() const {
  for (const StackUse& use : default_stacks_) {
    if (!is_recording_ || !use.clash()) continue;
    return fmt::format(
        "; the call uses ${:04X}, where listcheck put the stack: if that memory is the program's, "
        "give [memory] {}",
        *use.clash(), key_of(use.kind()));
  }
  return "";
}

std::string EmulatedSubject::explain(Property property) {
  if (property == Property::value && payloads_) {
    const Payloads::Damage& damage = payloads_->damage();
    return fmt::format("the payload of node {} changed at {}, from ${:02X} to ${:02X}", damaged_node_,
                       place_name(descriptor_, damage.address), damage.filled,
                       machine_.memory().byte(damage.address));
  }
  if (property != Property::assertion) return explain_incident(machine_, property) + stack_advice();
  if (false_condition_ == nullptr) return "";
  const std::string condition = explain_condition(machine_, false_key_, *false_condition_);
  const std::vector<Location> suspects = bytes_of_false_condition().addresses;
  if (suspects.empty() || recorder_.unwritten(suspects) != suspects) return condition;
  return condition + "; the call never wrote " + explain_bytes(descriptor_, suspects, " or ");
}

WrongBytes EmulatedSubject::bytes_of_false_condition() const {
  constexpr Word kTrue[] = {1};
  // The search, too, asks why a step failed, and has no use for this.
  if (!is_recording_) return {};
  return wrong_bytes(false_condition_->value, machine_.frame(), kTrue,
                     [](Number value) { return Word{value != 0}; });
}

std::optional<Executed> EmulatedSubject::culprit(Property property) {
  if (property == Property::value && payloads_)
    return recorder_.last_writer(machine_, {&payloads_->damage().address, 1});
  if (property == Property::value && arena_) return recorder_.last_writer(machine_, {&arena_->damaged(), 1});
  if (property != Property::assertion) return recorder_.culprit(machine_, property);
  if (false_condition_ == nullptr) return std::nullopt;
  return recorder_.last_writer(machine_, bytes_of_false_condition().addresses);
}

std::optional<Executed> EmulatedSubject::last_writer(Field field, std::uint32_t index,
                                                     std::span<const Word> right) {
  return recorder_.last_writer(machine_,
                               fields_.wrong_bytes_of(machine_.memory(), field, index, right).addresses);
}

std::string EmulatedSubject::wrong_part(Field field, std::uint32_t index, std::span<const Word> right) {
  const std::vector<Location> all = fields_.addresses(machine_.memory(), field, index);
  if (recorder_.unwritten(all) == all) return recorder_.near_miss(machine_, all);
  const WrongBytes wrong = fields_.wrong_bytes_of(machine_.memory(), field, index, right);
  const std::vector<Location> unwritten = recorder_.unwritten(wrong.addresses);
  std::vector<std::string> remarks;
  if (wrong.are_some) {
    const bool are_many = wrong.are_certain && wrong.addresses.size() > 1;
    remarks.push_back((are_many ? "the wrong bytes are " : "the wrong byte is ") +
                      explain_bytes(descriptor_, wrong.addresses, are_many ? " and " : " or "));
  }
  // With none written there is no instruction, which says as much.
  if (!unwritten.empty() && unwritten != wrong.addresses)
    remarks.push_back("the call never wrote " + explain_bytes(descriptor_, unwritten, " or "));
  if (std::string miss = recorder_.near_miss(machine_, unwritten); !miss.empty())
    remarks.push_back(std::move(miss));
  return join(remarks, "; ");
}

std::string EmulatedSubject::place_of(Field field, std::uint32_t index) {
  if (const auto& formula = descriptor_.field(field); formula && formula->value.bytes_read() == 0)
    return in_quotes(one_line(formula->text)) + ", which has no byte[...] or word[...] to read memory";
  return explain_places(machine_, fields_.addresses(machine_.memory(), field, index));
}

std::vector<Executed> EmulatedSubject::executed() { return recorder_.path(machine_); }

std::unique_ptr<Snapshots> EmulatedSubject::snapshots(Extent extent) {
  return snapshots_of(descriptor_, machine_.board(), extent);
}

std::unique_ptr<NoiseTracer> EmulatedSubject::trace_noise(const Places& followed) {
  return std::make_unique<TaintTracer>(machine_, followed, noise_of_init_);
}

std::string EmulatedSubject::name_of_place(std::uint32_t place) const {
  return name_of_noise_place(descriptor_, place);
}

std::string_view EmulatedSubject::cycle_unit() const {
  return is_6502(descriptor_.cpu) ? "cycles" : descriptor_.cpu == Cpu::sm83 ? "M-cycles" : "T-states";
}

void EmulatedSubject::impose_limits(const Limits& limits) {
  for (std::size_t index = 0; index < limits.size(); ++index) {
    std::optional<Expression>& limit = descriptor_.procedures[index].max_cycles;
    if (own_limits_.size() == index) own_limits_.push_back(limit);
    limit = limits[index] ? std::optional(Expression(Leaf::constant(*limits[index]))) : std::nullopt;
  }
}

void EmulatedSubject::restore_limits() {
  for (std::size_t index = 0; index < own_limits_.size(); ++index)
    descriptor_.procedures[index].max_cycles = own_limits_[index];
  own_limits_.clear();
}

}  // namespace listcheck::detail
