#include "machine/run/code_walk.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "machine/run/listing.hpp"
#include "machine/symbols/sources.hpp"

namespace listcheck::detail {
namespace {

class CodeWalk {
 public:
  CodeWalk(const Machine& machine, const Footprints& footprints)
      : descriptor_(machine.descriptor()), memory_(machine.memory()), footprints_(footprints) {}

  std::vector<SurveyedRoutine> run() {
    add_entries(descriptor_.init);
    for (std::size_t index = 0; index < descriptor_.procedures.size(); ++index) {
      if (!descriptor_.spec.operations[index].is_left_out) add_entries(descriptor_.procedures[index]);
    }
    explore();
    // What is only reached through a pointer or a table.
    for (std::uint32_t address = 0; address < kAddresses; ++address) {
      if (!footprints_.at[address].ran || code_.contains(address)) continue;
      add_entry(address);
      explore();
    }
    // Shared code goes to the nearest routine before it that leads there.
    std::vector<SurveyedRoutine> routines;
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry)
      routines.push_back({.address = *entry});
    for (const bool looks_back : {false, true}) {
      for (SurveyedRoutine& routine : routines) claim(routine, looks_back);
    }
    std::reverse(routines.begin(), routines.end());
    return routines;
  }

 private:
  bool is_code(std::uint16_t address) const {
    return footprints_.at[address].ran || !memory_.has(address, kStopsCore);
  }

  // A compiler ends one function with a jump to another.
  bool is_function(std::uint16_t address) const {
    const Symbol* symbol = descriptor_.symbols.symbol_at(address);
    return symbol != nullptr && symbol->is_function;
  }

  void add_entries(const Procedure& procedure) {
    for (const Routine& step : procedure.steps) {
      if (const auto address = step.address()) add_entry(static_cast<std::uint16_t>(*address));
    }
  }

  void add_entry(std::uint16_t address) {
    if (is_code(address) && entries_.insert(address).second) pending_.push_back(address);
  }

  // Where it may go within its routine.
  static std::vector<std::uint16_t> successors(std::uint16_t address, const Instruction& instruction) {
    std::vector<std::uint16_t> next;
    if (instruction.flow == Flow::jump && instruction.target) next.push_back(*instruction.target);
    if (instruction.leads_onward()) next.push_back(address + instruction.length);
    return next;
  }

  void explore() {
    while (!pending_.empty()) {
      const std::uint16_t address = pending_.back();
      pending_.pop_back();
      if (!is_code(address) || code_.contains(address)) continue;
      const Instruction& instruction = code_[address] = instruction_at(descriptor_.cpu, memory_, address);
      if (instruction.target && (instruction.flow == Flow::call || is_function(*instruction.target)))
        add_entry(*instruction.target);
      for (const std::uint16_t next : successors(address, instruction)) pending_.push_back(next);
    }
  }

  void claim(SurveyedRoutine& routine, bool looks_back) {
    std::set<std::uint16_t> met;
    for (pending_.assign(1, routine.address); !pending_.empty();) {
      const std::uint16_t address = pending_.back();
      pending_.pop_back();
      const auto found = code_.find(address);
      const bool is_elsewhere = address != routine.address && entries_.contains(address);
      if (found == code_.end() || is_elsewhere || !met.insert(address).second) continue;
      if ((looks_back || address >= routine.address) && claimed_.insert(address).second)
        routine.instructions.push_back(describe(address, found->second));
      for (const std::uint16_t next : successors(address, found->second)) pending_.push_back(next);
    }
    std::sort(routine.instructions.begin(), routine.instructions.end(),
              [](const auto& left, const auto& right) { return left.address < right.address; });
    routine.name = descriptor_.symbols.name_of(routine.address);
    if (routine.name.empty()) routine.name = fmt::format("${:04X}", routine.address);
  }

  SurveyedInstruction describe(std::uint16_t address, const Instruction& instruction) {
    const SourceLine source = descriptor_.symbols.line_at(address).value_or(SourceLine{});
    return {.address = address,
            .label = descriptor_.symbols.name_of(address),
            .text = disassembly(descriptor_, code_at(memory_, address), address),
            .is_branch = instruction.conditional,
            .marks = footprints_.at[address],
            .file = std::string(source.file),
            .line = source.line,
            .path = source.line != 0 && sources_.has(source) ? sources_.text_of(source).file : ""};
  }

  const Descriptor& descriptor_;
  const Memory& memory_;
  const Footprints& footprints_;
  Sources sources_{descriptor_.file};
  std::map<std::uint16_t, Instruction> code_;
  std::set<std::uint16_t> entries_, claimed_;
  std::vector<std::uint16_t> pending_;
};

}  // namespace

std::vector<SurveyedRoutine> survey_routines(const Machine& machine, const Footprints& footprints) {
  return CodeWalk(machine, footprints).run();
}

}  // namespace listcheck::detail
