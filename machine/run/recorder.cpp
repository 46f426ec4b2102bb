#include "machine/run/recorder.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kKeptAtEachEnd = 100;

}  // namespace

void Recorder::clear() {
  current_ = {};
  first_.clear();
  last_.clear();
  writers_.clear();
  changers_.clear();
  switchers_.clear();
  culprits_.clear();
}

void Recorder::before(Machine& machine, Location pc) {
  shown_before_ = machine.memory().mapper().shown();
  // Now, because the instruction may overwrite itself.
  current_.code = code_at(machine.memory(), pc);
  machine.core().save(machine.core_state(), before_.data());
}

void Recorder::after(Machine& machine, const Retired& retired) {
  ++current_.number;
  current_.retired = retired;
  current_.next = machine.memory().at(retired.progress.pc);
  machine.core().save(machine.core_state(), current_.registers.data());
  follow_calls(machine);
  note_changes(machine);
  if (first_.size() < kKeptAtEachEnd) return first_.push_back(current_);
  if (last_.size() == kKeptAtEachEnd) last_.pop_front();
  last_.push_back(current_);
}

// A call is over once its return address is off the stack, whether a return took it or not.
void Recorder::follow_calls(const Machine& machine) {
  const auto sp = static_cast<std::uint16_t>(current_.registers[slot::kSp]);
  const Location pc = current_.retired.progress.last;
  current_.caller = open_calls_.empty() ? std::nullopt : std::optional(open_calls_.back().pc);
  if (const auto line = machine.descriptor().symbols.line_at(pc); line && sources_.has(*line)) origin_ = pc;
  current_.origin = origin_;
  for (; !open_calls_.empty() && open_calls_.back().sp < sp; open_calls_.pop_back())
    origin_ = open_calls_.back().origin;
  const bool pushed = current_.retired.write_count != 0 && current_.retired.writes[0].is_push;
  if (pushed && disassemble(machine.descriptor().cpu, current_.code, pc.address()).flow == Flow::call) {
    if (!open_calls_.empty() && open_calls_.back().sp == sp) open_calls_.pop_back();
    open_calls_.push_back({pc, sp, origin_});
  }
}

void Recorder::note_changes(const Machine& machine) {
  const Retired& retired = current_.retired;
  const PropertySet broken = machine.board().incidents.broken();
  const Memory& memory = machine.memory();
  current_.switched.reset();
  for (std::size_t window = 0; window < memory.space().windows().size(); ++window) {
    if (memory.mapper().shown()[window] == shown_before_[window]) continue;
    if (!current_.switched) current_.switched = memory.at(memory.space().windows()[window].range.first);
    if (!broken.has(Property::kept_register)) switchers_[window] = current_;
  }
  for (std::size_t i = 0; i < retired.write_count; ++i) writers_[retired.writes[i].to] = current_;
  for (const Property property : broken& PropertySet{Property::stray_write, Property::uninitialised_read}) {
    culprits_.try_emplace(property, current_);
  }
  if (broken.has(Property::kept_register)) return;
  const std::vector<Register>& keeps = machine.last_procedure().keeps;
  for (std::size_t i = 0; i < keeps.size(); ++i) {
    if (keeps[i].of(before_.data()) != keeps[i].of(current_.registers.data())) changers_[i] = current_;
  }
}

// In a library, or a compiler's own routine, the line that called it is the one to read.
SourceText Recorder::source_of(const SymbolTable& symbols, const Record& record) const {
  const Location pc = record.retired.progress.last;
  const std::optional<SourceLine> line = symbols.line_at(record.origin.value_or(pc));
  if (!line) return {};
  SourceText source = sources_.text_of(*line);
  source.is_caller = record.origin.value_or(pc) != pc;
  return source;
}

Executed Recorder::describe(const Machine& machine, const Record& record) const {
  const Descriptor& descriptor = machine.descriptor();
  const Location pc = record.retired.progress.last;
  const AddressSpace& space = descriptor.hardware.space;
  const Memory& memory = machine.memory();
  std::vector<std::string> writes;
  for (std::size_t i = 0; i < record.retired.write_count; ++i) {
    const Retired::Write write = record.retired.writes[i];
    if (write.is_push && !memory.has(write.to, Memory::kWatched) &&
        !memory.is_guarded(write.to.address(), Memory::kPushGuarded))
      continue;
    const bool is_register = record.retired.met_mapper && memory.region(write.to) == Memory::Region::rom;
    const std::string label = is_register ? "" : descriptor.symbols.name_of(write.to);
    const std::optional<std::uint32_t> bank = is_register ? std::nullopt : space.bank_of(write.to);
    writes.push_back(fmt::format("{}{}=${:02X}", bank ? fmt::format("{}:", *bank) : "",
                                 label.empty() ? fmt::format("${:04X}", write.to.address()) : label,
                                 write.byte));
  }
  if (record.switched) {
    const std::string bank = space.bank_name(*record.switched);
    writes.push_back(
        fmt::format("({} at ${:04X})", bank.empty() ? "nothing" : bank, record.switched->address()));
  }
  return {pc.address(),
          descriptor.symbols.name_of(pc),
          record.retired.is_stub
              ? "(stub)"
              : disassembly(descriptor, record.code, known_places(record.retired, record.next)),
          register_values(descriptor.cpu, record.registers.data()),
          join(writes, " "),
          source_of(descriptor.symbols, record),
          space.bank_of(pc)};
}

// A helper that many places share, such as a compiler's, says little by itself.
Executed Recorder::describe_with_caller(const Machine& machine, const Record& record) const {
  Executed executed = describe(machine, record);
  if (record.caller)
    executed.text += " ; called from " + code_place_name(machine.descriptor(), *record.caller);
  return executed;
}

std::vector<Executed> Recorder::path(const Machine& machine) const {
  std::vector<Executed> all;
  for (const Record& record : first_) all.push_back(describe(machine, record));
  if (const std::uint64_t left_out = current_.number - first_.size() - last_.size(); left_out != 0) {
    all.push_back({.text = "... " + counted(left_out, "instruction") + " left out"});
  }
  for (const Record& record : last_) all.push_back(describe(machine, record));
  return all;
}

std::optional<Executed> Recorder::last_writer(const Machine& machine,
                                              std::span<const Location> addresses) const {
  const Record* latest = nullptr;
  for (const Location address : addresses) {
    const auto found = writers_.find(address);
    if (found != writers_.end() && (latest == nullptr || found->second.number > latest->number)) {
      latest = &found->second;
    }
  }
  return latest != nullptr ? std::optional(describe_with_caller(machine, *latest)) : std::nullopt;
}

std::string Recorder::near_miss(const Machine& machine, std::span<const Location> addresses) const {
  const AddressSpace& space = machine.memory().space();
  for (const Location wanted : unwritten({addresses.begin(), addresses.end()})) {
    const Record* latest = nullptr;
    Location missed;
    for (const auto& [cell, record] : writers_) {
      for (std::size_t i = 0; i < record.retired.write_count; ++i) {
        const Location to = record.retired.writes[i].to;
        if (to.address() != wanted.address() || (latest != nullptr && record.number < latest->number))
          continue;
        latest = &record;
        missed = to;
      }
    }
    if (latest == nullptr || space.bank_name(wanted).empty()) continue;
    const std::string bank = space.bank_name(missed);
    const std::string writer =
        fmt::format("'{}' at {}", describe(machine, *latest).text,
                    code_place_name(machine.descriptor(), latest->retired.progress.last));
    if (bank.empty())
      return fmt::format("the write to it was lost, because that RAM was disabled or protected: {}", writer);
    return fmt::format("{} wrote ${:04X} in {}, but the field is in {}", writer, wanted.address(), bank,
                       space.bank_name(wanted));
  }
  return "";
}

std::vector<Location> Recorder::unwritten(std::vector<Location> addresses) const {
  std::erase_if(addresses, [this](Location address) { return writers_.contains(address); });
  return addresses;
}

std::optional<Executed> Recorder::culprit(const Machine& machine, Property property) const {
  const Incidents& incidents = machine.board().incidents;
  if (!incidents.broken().has(property) || property == Property::cycles) return std::nullopt;
  const Incident& incident = incidents.of(property);
  if (const auto found = culprits_.find(property); found != culprits_.end())
    return describe(machine, found->second);
  const auto& changers = incident.kind == Incident::Kind::bank_moved ? switchers_ : changers_;
  if (const auto found = changers.find(incident.position);
      property == Property::kept_register && found != changers.end()) {
    return describe_with_caller(machine, found->second);
  }
  const auto is_there = [&](const Record& record) { return record.retired.progress.last == incident.pc; };
  if (const auto found = std::find_if(last_.rbegin(), last_.rend(), is_there); found != last_.rend()) {
    return describe(machine, *found);
  }
  const auto found = std::find_if(first_.rbegin(), first_.rend(), is_there);
  return found != first_.rend() ? std::optional(describe(machine, *found)) : std::nullopt;
}

}  // namespace listcheck::detail
