// An emulated subject's mutants: which instructions run, and the subject with one of them altered.
#include <fmt/core.h>

#include "machine/mutate/alterations.hpp"
#include "machine/run/emulated_subject.hpp"

namespace listcheck::detail {
namespace {

class Reach final : public Probe {
 public:
  enum class Use : std::uint8_t { none, as_loaded, rewritten };

  void starting(Machine& machine) override {
    if (!loaded_) loaded_ = std::make_unique<Memory>(machine.memory());
  }

  void before(Machine& machine, std::uint16_t pc) override {
    const Memory& memory = machine.memory();
    if (memory.has(pc, Memory::kTrap) || uses_[pc] == Use::rewritten) return;
    if (uses_[pc] == Use::none) lengths_[pc] = instruction_at(machine.descriptor().cpu, memory, pc).length;
    uses_[pc] = Use::as_loaded;
    for (std::uint16_t address = pc, left = lengths_[pc]; left > 0; ++address, --left) {
      if (memory.content(address) != loaded_->content(address)) uses_[pc] = Use::rewritten;
    }
  }

  Use use_of(std::uint16_t address) const { return uses_[address]; }
  CodeBytes code_of(std::uint16_t address) const { return code_at(*loaded_, address); }

 private:
  std::unique_ptr<Memory> loaded_;  // as init finds it
  std::vector<Use> uses_ = std::vector<Use>(kAddresses);
  std::vector<std::uint8_t> lengths_ = std::vector<std::uint8_t>(kAddresses);
};

void add_mutants(const Descriptor& descriptor, std::uint16_t address, const CodeBytes& code,
                 std::vector<Mutant>& mutants) {
  const std::uint8_t length = disassemble(descriptor.cpu, code, address).length;
  const auto source = descriptor.symbols.line_at(address);
  for (const Altered& altered : alterations_of(descriptor.cpu, code)) {
    mutants.push_back({.alteration = altered.alteration,
                       .address = address,
                       .bytes = {altered.code.begin(), altered.code.begin() + length},
                       .label = descriptor.symbols.name_of(address),
                       .source = source ? fmt::format("{}:{}", source->file, source->line) : "",
                       .original = disassembly(descriptor, code, address),
                       .altered = disassembly(descriptor, altered.code, address)});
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
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    list.rewritten += reach.use_of(address) == Reach::Use::rewritten ? 1 : 0;
    if (reach.use_of(address) != Reach::Use::as_loaded) continue;
    ++list.instructions;
    add_mutants(descriptor_, address, reach.code_of(address), list.mutants);
  }
  return list;
}

std::unique_ptr<Subject> EmulatedSubject::make_mutant(const Mutant& mutant) const {
  Descriptor descriptor = descriptor_;
  descriptor.patch = {mutant.address, mutant.bytes};
  // The nops can take longer than what they replace, and that would be no credit to the checks.
  if (mutant.alteration == Alteration::drop) descriptor.spec.skipped.add(Property::cycles);
  auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
  subject->choose_init_noise();
  return subject;
}

}  // namespace listcheck::detail
