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
  culprits_.clear();
}

void Recorder::before(Machine& machine, std::uint16_t pc) {
  // Now, because the instruction may overwrite itself.
  current_.code = code_at(machine.memory(), pc);
  machine.core().save(machine.core_state(), before_.data());
}

void Recorder::after(Machine& machine, const Retired& retired) {
  ++current_.number;
  current_.retired = retired;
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
  const std::uint16_t pc = current_.retired.progress.last_pc;
  current_.caller = open_calls_.empty() ? std::nullopt : std::optional(open_calls_.back().pc);
  if (const auto line = machine.descriptor().symbols.line_at(pc); line && sources_.has(*line)) origin_ = pc;
  current_.origin = origin_;
  for (; !open_calls_.empty() && open_calls_.back().sp < sp; open_calls_.pop_back())
    origin_ = open_calls_.back().origin;
  const bool pushed = current_.retired.write_count != 0 && current_.retired.writes[0].is_push;
  if (pushed && disassemble(machine.descriptor().cpu, current_.code, pc).flow == Flow::call) {
    if (!open_calls_.empty() && open_calls_.back().sp == sp) open_calls_.pop_back();
    open_calls_.push_back({pc, sp, origin_});
  }
}

void Recorder::note_changes(const Machine& machine) {
  const Retired& retired = current_.retired;
  for (std::size_t i = 0; i < retired.write_count; ++i) writers_[retired.writes[i].address] = current_;
  const PropertySet broken = machine.board().incidents.broken();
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
  const std::uint16_t pc = record.retired.progress.last_pc;
  const std::optional<SourceLine> line = symbols.line_at(record.origin.value_or(pc));
  if (!line) return {};
  SourceText source = sources_.text_of(*line);
  source.is_caller = record.origin.value_or(pc) != pc;
  return source;
}

Executed Recorder::describe(const Machine& machine, const Record& record) const {
  const Descriptor& descriptor = machine.descriptor();
  const std::uint16_t pc = record.retired.progress.last_pc;
  std::vector<std::string> writes;
  for (std::size_t i = 0; i < record.retired.write_count; ++i) {
    const Retired::Write write = record.retired.writes[i];
    if (write.is_push && !machine.memory().has(write.address, Memory::kWatched | Memory::kPushGuarded))
      continue;
    const std::string label = descriptor.symbols.name_of(write.address);
    writes.push_back(
        fmt::format("{}=${:02X}", label.empty() ? fmt::format("${:04X}", write.address) : label, write.byte));
  }
  return {pc,
          descriptor.symbols.name_of(pc),
          record.retired.is_stub ? "(stub)" : disassembly(descriptor, record.code, pc),
          register_values(descriptor.cpu, record.registers.data()),
          join(writes, " "),
          source_of(descriptor.symbols, record)};
}

// A helper that many places share, such as a compiler's, says little by itself.
Executed Recorder::describe_with_caller(const Machine& machine, const Record& record) const {
  Executed executed = describe(machine, record);
  if (record.caller)
    executed.text += " ; called from " + code_place_name(machine.descriptor().symbols, *record.caller);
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
                                              std::span<const std::uint16_t> addresses) const {
  const Record* latest = nullptr;
  for (const std::uint16_t address : addresses) {
    const auto found = writers_.find(address);
    if (found != writers_.end() && (latest == nullptr || found->second.number > latest->number)) {
      latest = &found->second;
    }
  }
  return latest != nullptr ? std::optional(describe_with_caller(machine, *latest)) : std::nullopt;
}

std::vector<std::uint16_t> Recorder::unwritten(std::vector<std::uint16_t> addresses) const {
  std::erase_if(addresses, [this](std::uint16_t address) { return writers_.contains(address); });
  return addresses;
}

std::optional<Executed> Recorder::culprit(const Machine& machine, Property property) const {
  const Incidents& incidents = machine.board().incidents;
  if (!incidents.broken().has(property) || property == Property::cycles) return std::nullopt;
  const Incident& incident = incidents.of(property);
  if (const auto found = culprits_.find(property); found != culprits_.end())
    return describe(machine, found->second);
  if (const auto found = changers_.find(incident.address);
      property == Property::kept_register && found != changers_.end()) {
    return describe_with_caller(machine, found->second);
  }
  const auto is_there = [&](const Record& record) { return record.retired.progress.last_pc == incident.pc; };
  if (const auto found = std::find_if(last_.rbegin(), last_.rend(), is_there); found != last_.rend()) {
    return describe(machine, *found);
  }
  const auto found = std::find_if(first_.rbegin(), first_.rend(), is_there);
  return found != first_.rend() ? std::optional(describe(machine, *found)) : std::nullopt;
}

}  // namespace listcheck::detail
