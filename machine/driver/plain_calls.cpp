#include "machine/driver/plain_calls.hpp"

#include <fmt/core.h>

#include "machine/run/emulated_subject.hpp"
#include "machine/run/listing.hpp"
#include "machine/run/room.hpp"
#include "models/trace_text.hpp"
#include "props/checker.hpp"

namespace listcheck::detail {
namespace {

// Kept clear on both sides of a stack's top.
constexpr std::uint32_t kStackRoom = 0x100;

class CallNoter final : public Probe {
 public:
  explicit CallNoter(PlainCalls& calls) : calls_(calls) {}

  std::size_t count() const { return count_; }

  // A stub's are not the driver's to make.
  void storing(Machine& machine, const CallersWrite& store) override {
    if (is_in_call_ || store.is_stacked) return;
    std::vector<PlainCall>& calls = calls_.groups.back().calls;
    if (calls.empty() || calls.back().address) calls.emplace_back();
    std::vector<ByteStore>& stores = calls.back().stores;
    const Memory& memory = machine.memory();
    const BusWrite write = store.write;
    if (write.space != Space::memory || memory.is_decoded(write.address))
      return stores.push_back({write, "the mapper"});
    calls_.is_needed[write.address] = true;
    const ByteStore plain{write, name_of(machine, store.to)};
    if (!store.is_unmapped) return stores.push_back(plain);
    // The CPU has to map that bank in, and then the one that was there.
    Mapper mapper = memory.mapper();
    const auto select = [&](Location at) {
      const std::optional<std::uint32_t> bank = memory.space().bank_of(at);
      if (!bank) return;
      for (const BusWrite each : mapper.select(write.address, *bank)) stores.push_back({each, "the mapper"});
    };
    select(store.to);
    stores.push_back(plain);
    select(memory.mapper().selected().at(write.address));
  }

  void starting(Machine&) override { is_in_call_ = false; }

  void returned(Machine& machine) override {
    is_in_call_ = false;
    const auto pc = static_cast<std::uint16_t>(machine.slots()[slot::kPc]);
    for (std::uint16_t at = pc;
         until_ && until_->is_at(machine.memory().at(pc)) && at != static_cast<std::uint16_t>(pc + 3); ++at) {
      calls_.groups.back().calls.back().end.push_back(
          {{Space::memory, at, machine.memory().byte(at)}, name_of(machine, machine.memory().at(at))});
      calls_.is_needed[at] = true;
    }
  }

  void calling(Machine& machine, const Routine& step) override {
    std::vector<PlainCall>& calls = calls_.groups.back().calls;
    PlainCall& call = calls.empty() || calls.back().address ? calls.emplace_back() : calls.back();
    is_in_call_ = true;
    until_ = step.until;
    ++count_;
    std::copy_n(machine.slots(), slot::kFixed, call.registers.begin());
    call.address = machine.memory().at(call.registers[slot::kPc]);
    const Stacks& stacks = machine.board().stacks;
    if (stacks.c_pointer) note(machine, call, *stacks.c_pointer, 2);
    if (step.stacked.on_c_stack) note(machine, call, stacks.c_top - step.stacked.bytes, step.stacked.bytes);
    for (std::uint32_t below = step.stacked.on_c_stack ? 0 : step.stacked.bytes; below > 0; --below)
      call.pushed.push_back(machine.memory().byte(stacks.top - below));
  }

  void before(Machine& machine, Location at) override {
    const std::uint16_t pc = at.address();
    const std::uint8_t opcode = machine.memory().byte(pc);
    calls_.is_needed[pc] = true;
    if (is_6502(machine.descriptor().cpu) || machine.descriptor().cpu == Cpu::sm83) return;
    calls_.uses_index_registers |= opcode == 0xDD || opcode == 0xFD;
    calls_.uses_shadow_registers |= opcode == 0x08 || opcode == 0xD9;
    calls_.uses_i |= machine.memory().word(pc) == 0x57ED;
    calls_.uses_r |= machine.memory().word(pc) == 0x5FED;
  }

  void after(Machine&, const Retired& retired) override {
    for (std::size_t i = 0; i < retired.write_count; ++i)
      calls_.is_needed[retired.writes[i].to.address()] = true;
  }

 private:
  static std::string name_of(const Machine& machine, Location at) {
    return with_bank(machine.memory().space(), machine.descriptor().symbols.operand_name(at), at);
  }

  void note(const Machine& machine, PlainCall& call, std::uint32_t first, unsigned bytes) {
    for (auto address = static_cast<std::uint16_t>(first); bytes > 0; --bytes, ++address) {
      call.stores.push_back({{Space::memory, address, machine.memory().byte(address)},
                             name_of(machine, machine.memory().at(address))});
      calls_.is_needed[address] = true;
    }
  }

  PlainCalls& calls_;
  bool is_in_call_ = false;
  std::optional<BankedAddress> until_;
  std::size_t count_ = 0;
};

void survey_memory(PlainCalls& calls, const Machine& machine) {
  const Memory& memory = machine.memory();
  const auto need = [&](std::uint16_t address) { calls.is_needed[address] = true; };
  const std::vector<bool> is_claimed = claimed_addresses(machine.descriptor(), memory);
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    calls.is_written[address] = !memory.has(address, Memory::kUnwritten);
    if (is_claimed[address] || memory.byte(address) != 0) need(address);
  }
  for (std::uint32_t offset = 0; offset < 2 * kStackRoom; ++offset) {
    need(calls.stacks.top - kStackRoom + offset);
    if (calls.stacks.c_pointer) need(calls.stacks.c_top - kStackRoom + offset);
  }
}

}  // namespace

PlainCalls record_plain_calls(Descriptor descriptor, std::span<const Step> steps, std::size_t most_calls) {
  descriptor.interrupt.reset();
  const std::vector<std::string> lines = step_lines(steps, descriptor.spec);
  const auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
  PlainCalls calls{.groups = {{"init"}},
                   .is_needed = std::vector<bool>(kAddresses),
                   .is_written = std::vector<bool>(kAddresses)};
  CallNoter noter(calls);
  Machine& machine = subject->machine();
  machine.attach(noter);
  machine.power_on();

  Checker checker(*subject);
  calls.broken = checker.start();
  for (std::uint32_t index = 0; index < steps.size() && calls.broken.empty() && noter.count() <= most_calls;
       ++index) {
    calls.groups.push_back({fmt::format("step {}: {}", index + 1, lines[index])});
    const StepVerdict verdict = checker.run(steps[index], index);
    if (verdict.skip != Skip::none)
      calls.groups.back().title += fmt::format(" (skipped: {})", explain(verdict.skip));
    calls.broken = verdict.broken;
  }
  calls.stacks = machine.board().stacks;
  survey_memory(calls, machine);
  return calls;
}

}  // namespace listcheck::detail
