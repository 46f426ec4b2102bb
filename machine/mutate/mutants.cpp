// An emulated subject's mutants: which instructions run, and the subject with one of them altered.
#include <fmt/core.h>

#include <map>

#include "machine/mutate/alterations.hpp"
#include "machine/run/emulated_subject.hpp"

namespace listcheck::detail {
namespace {

class Reach final : public Probe {
 public:
  struct Use {
    CodeBytes code{};  // as init finds it
    std::uint8_t length = 0;
    bool is_rewritten = false;
    std::vector<Location> known;  // for disassembly
  };

  void starting(Machine& machine) override {
    const Memory& memory = machine.memory();
    if (loaded_.empty()) loaded_.assign(memory.cells(), memory.cells() + memory.space().cells());
  }

  void before(Machine& machine, Location pc) override {
    const Memory& memory = machine.memory();
    if (memory.has(pc, Memory::kTrap) && machine.stub_at(pc) != nullptr) return;
    Use*& use = by_cell_[pc];
    if (use == nullptr) {
      use = &uses_[pc];
      *use = {code_at(memory, pc), instruction_at(machine.descriptor().cpu, memory, pc).length};
    }
    for (std::uint8_t i = 0; i < use->length; ++i) {
      // One that lies in two banks has no one place to be altered in.
      const Location at = memory.at(pc.address() + i);
      use->is_rewritten |=
          at.cell() != pc.cell() + i ||
          memory.content(at) != (loaded_[index_of(at)] & (Memory::kByte | Memory::kUnwritten));
    }
  }

  void after(Machine& machine, const Retired& retired) override {
    Use* use = by_cell_.get(retired.progress.last);
    if (use == nullptr || !use->known.empty()) return;
    use->known = known_places(retired, machine.memory().at(retired.progress.pc));
  }

  const std::map<Location, Use>& uses() const { return uses_; }

 private:
  std::vector<Memory::Cell> loaded_;
  std::map<Location, Use> uses_;
  CellMap<Use*> by_cell_;
};

void add_mutants(const Descriptor& descriptor, Location at, const Reach::Use& use,
                 std::vector<Mutant>& mutants) {
  const auto source = descriptor.symbols.line_at(at);
  for (const Altered& altered : alterations_of(descriptor.cpu, use.code)) {
    mutants.push_back({.alteration = altered.alteration,
                       .address = at.address(),
                       .bytes = {altered.code.begin(), altered.code.begin() + use.length},
                       .label = descriptor.symbols.name_of(at),
                       .source = source ? fmt::format("{}:{}", source->file, source->line) : "",
                       .original = disassembly(descriptor, use.code, use.known),
                       .altered = disassembly(descriptor, altered.code, use.known),
                       .bank = descriptor.hardware.space.bank_of(at),
                       .cell = index_of(at)});
  }
}

}  // namespace

MutantList EmulatedSubject::list_mutants(const std::function<void(Subject&)>& exercise) const {
  Reach reach;
  const auto copy = std::make_unique<EmulatedSubject>(descriptor_);
  copy->machine_.attach(reach);
  copy->machine_.power_on();
  exercise(*copy);

  MutantList list;
  for (const auto& [at, use] : reach.uses()) {
    ++(use.is_rewritten ? list.rewritten : list.instructions);
    if (!use.is_rewritten) add_mutants(descriptor_, at, use, list.mutants);
  }
  return list;
}

std::unique_ptr<Subject> EmulatedSubject::make_mutant(const Mutant& mutant) const {
  Descriptor descriptor = descriptor_;
  descriptor.patch = {Physical{mutant.cell}, mutant.bytes};
  // The nops can take longer than what they replace, and that would be no credit to the checks.
  if (mutant.alteration == Alteration::drop) descriptor.spec.skipped.add(Property::cycles);
  auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
  subject->choose_init_noise();
  return subject;
}

}  // namespace listcheck::detail
