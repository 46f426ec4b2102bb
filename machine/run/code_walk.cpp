#include "machine/run/code_walk.hpp"

#include <map>
#include <set>

#include "machine/run/listing.hpp"
#include "machine/run/tracker.hpp"
#include "machine/symbols/sources.hpp"

namespace listcheck::detail {
namespace {

class CodeWalk {
 public:
  CodeWalk(const Machine& machine, const Footprints& footprints)
      : machine_(machine), marks_(marks_of(footprints)) {}

  std::vector<SurveyedRoutine> run() {
    add_entries(descriptor_.init);
    for (std::size_t index = 0; index < descriptor_.procedures.size(); ++index) {
      if (!descriptor_.spec.operations[index].is_left_out) add_entries(descriptor_.procedures[index]);
    }
    explore();
    // What is only reached through a pointer or a table.
    for (const auto& [address, marks] : marks_) {
      if (code_.contains(address)) continue;
      add_entry(address);
      explore();
    }
    // Shared code goes to the nearest routine before it that leads there.
    std::vector<SurveyedRoutine> routines(entries_.size());
    for (const bool looks_back : {false, true}) {
      auto routine = routines.rbegin();
      for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry)
        claim(*routine++, *entry, looks_back);
    }
    return routines;
  }

 private:
  bool is_code(Location address) const {
    return marks_.contains(address) || (memory_.is_code(address) && machine_.stub_at(address) == nullptr);
  }

  // A compiler ends one function with a jump to another.
  bool is_function(Location address) const {
    const Symbol* symbol = descriptor_.symbols.symbol_at(address);
    return symbol != nullptr && symbol->is_function;
  }

  bool ran_in_other_bank(Location at) const {
    bool ran = false;
    memory_.space().for_each_cell(BankedAddress{at.address()}, [&](Physical cell) {
      ran |= marks_.contains({at.address(), cell});
    });
    return ran && !marks_.contains(at);
  }

  // Which bank another window will show is unknown. That which init leaves is taken if it has a label there.
  std::optional<Location> target_of(Location from, std::optional<std::uint16_t> address) const {
    if (!address) return std::nullopt;
    if (const auto near = memory_.space().beside({&from, 1}, *address)) return near;
    const Location usual = descriptor_.resting.at(*address);
    return descriptor_.symbols.symbol_at(usual) != nullptr && !ran_in_other_bank(usual) ? std::optional(usual)
                                                                                        : std::nullopt;
  }

  void add_entries(const Procedure& procedure) {
    for (const Routine& step : procedure.steps) {
      const std::optional<Location> entry = descriptor_.entry_of(step);
      if (entry && (step.bank || !ran_in_other_bank(*entry))) add_entry(*entry);
    }
  }

  void add_entry(Location address) {
    if (is_code(address) && entries_.insert(address).second) pending_.push_back(address);
  }

  // Where it may go within its routine.
  std::vector<Location> successors(Location address, const Instruction& instruction) const {
    std::vector<Location> next;
    const std::optional<Location> target = target_of(address, instruction.target),
                                  onward = target_of(address, address.address() + instruction.length);
    if (instruction.flow == Flow::jump && target) next.push_back(*target);
    if (instruction.leads_onward() && onward) next.push_back(*onward);
    return next;
  }

  void explore() {
    while (!pending_.empty()) {
      const Location address = pending_.back();
      pending_.pop_back();
      if (!is_code(address) || code_.contains(address)) continue;
      const Instruction& instruction = code_[address] = instruction_at(descriptor_.cpu, memory_, address);
      const std::optional<Location> target = target_of(address, instruction.target);
      if (target && (instruction.flow == Flow::call || is_function(*target))) add_entry(*target);
      for (const Location next : successors(address, instruction)) pending_.push_back(next);
    }
  }

  void claim(SurveyedRoutine& routine, Location entry, bool looks_back) {
    std::set<Location> met;
    for (pending_.assign(1, entry); !pending_.empty();) {
      const Location address = pending_.back();
      pending_.pop_back();
      const auto found = code_.find(address);
      const bool is_elsewhere = address != entry && entries_.contains(address);
      if (found == code_.end() || is_elsewhere || !met.insert(address).second) continue;
      if ((looks_back || address >= entry) && claimed_.insert(address).second)
        routine.instructions.push_back(describe(address, found->second));
      for (const Location next : successors(address, found->second)) pending_.push_back(next);
    }
    std::sort(routine.instructions.begin(), routine.instructions.end(),
              [](const auto& left, const auto& right) { return left.address < right.address; });
    routine.address = entry.address();
    routine.bank = memory_.space().bank_of(entry);
    routine.name = descriptor_.symbols.name_of(entry);
    if (routine.name.empty()) routine.name = address_name(memory_.space(), entry);
  }

  SurveyedInstruction describe(Location address, const Instruction& instruction) {
    const SourceLine source = descriptor_.symbols.line_at(address).value_or(SourceLine{});
    return {.address = address.address(),
            .label = descriptor_.symbols.name_of(address),
            .text = disassembly(descriptor_, code_at(memory_, address), {&address, 1}),
            .is_branch = instruction.conditional,
            .marks = marks_.contains(address) ? marks_.at(address) : Footprints::Marks{},
            .file = std::string(source.file),
            .line = source.line,
            .path = source.line != 0 && sources_.has(source) ? sources_.text_of(source).file : "",
            .bank = memory_.space().bank_of(address)};
  }

  const Machine& machine_;
  const Descriptor& descriptor_ = machine_.descriptor();
  const Memory& memory_ = machine_.memory();
  const std::map<Location, Footprints::Marks> marks_;
  Sources sources_{descriptor_.file};
  std::map<Location, Instruction> code_;
  std::set<Location> entries_, claimed_;
  std::vector<Location> pending_;
};

}  // namespace

std::vector<SurveyedRoutine> survey_routines(const Machine& machine, const Footprints& footprints) {
  return CodeWalk(machine, footprints).run();
}

}  // namespace listcheck::detail
