#include "machine/run/bank_hints.hpp"

#include <fmt/core.h>

#include "machine/run/explain.hpp"
#include "machine/run/listing.hpp"
#include "props/assumptions.hpp"

namespace listcheck::detail {
namespace {

std::string looks_like_switch(const Machine& machine, Location pc, const std::string& target,
                              std::string_view where, std::string_view advice) {
  return fmt::format("{}, though {} writes to {}, as it would to switch one on {}; {}", kNoBankSwitched,
                     explain_instruction(machine, pc), target, where, advice);
}

bool is_for_commodore(const Descriptor& descriptor) {
  return descriptor.cpu == Cpu::wdc65c02 ||
         (is_6502(descriptor.cpu) && descriptor.images.front().format == ImageFormat::prg);
}

}  // namespace

bool BankHints::may_apply(const Descriptor& descriptor) {
  return !is_6502(descriptor.cpu) || descriptor.hardware.is_given() || is_for_commodore(descriptor);
}

std::string BankHints::remark() const {
  return remark_.empty() && reaches_window_ && !is_pointer_ ? of_zero_page_ : remark_;
}

void BankHints::after(Machine& machine, const Retired& retired) {
  if (!remark_.empty()) return;
  const Descriptor& descriptor = machine.descriptor();
  const Stacks& stacks = machine.board().stacks;
  for (std::size_t i = 0; i < retired.write_count && remark_.empty() && !retired.met_mapper; ++i) {
    const Location to = retired.writes[i].to;
    // A stack there is of listcheck's placing, or the descriptor's.
    if (!retired.writes[i].is_push && (to.address() < stacks.floor || to.address() >= stacks.top))
      see_write(machine, retired.progress.last, to);
  }
  for (const Location from : retired.reads) {
    if (machine.memory().region(from) != Memory::Region::nothing) continue;
    remark_ = fmt::format("memory that is disabled or absent reads $FF: {} reads ${:04X}",
                          explain_instruction(machine, retired.progress.last), from.address());
  }
  if (descriptor.hardware.is_given()) return;
  if (retired.sent) see_port(machine, retired.progress.last, *retired.port);
  if (is_for_commodore(descriptor)) see_zero_page(machine, retired);
}

void BankHints::see_write(const Machine& machine, Location pc, Location to) {
  constexpr std::uint16_t kWorkRamBank = 0xFF70, kSegaSlots = 0xFFFD;
  const Descriptor& descriptor = machine.descriptor();
  const Memory::Region region = machine.memory().region(to);
  const bool is_game_boy = descriptor.cpu == Cpu::sm83;
  const auto words = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), explain_instruction(machine, pc), place_name(descriptor, to),
                       is_game_boy ? "gb" : "sms");
  };
  if (region == Memory::Region::nothing) {
    remark_ = words("a write to memory that is disabled or absent is meant to be lost: {0} writes to {1}");
  } else if (region == Memory::Region::cartridge) {
    remark_ =
        std::string(kNoBankSwitched) +
        words(
            ", though {0} writes to {1} in the cartridge's ROM, as it would to reach a mapper. Such writes "
            "are dropped; machine = \"{2}\" would follow them");
  } else if (region == Memory::Region::ram && to.address() < descriptor.memory.usual_rom_end) {
    remark_ = words("RAM is mapped in at {1}, which is usually ROM on this machine: {0} writes there");
  } else if (!descriptor.hardware.is_given() &&
             (is_game_boy ? to.address() == kWorkRamBank
                          : to.address() >= kSegaSlots && !descriptor.memory.cartridge.empty())) {
    remark_ = looks_like_switch(machine, pc, place_name(descriptor, to),
                                is_game_boy ? "a Game Boy Color" : "a Master System",
                                words("machine = \"{2}\" would follow that"));
  }
}

void BankHints::see_port(const Machine& machine, Location pc, BusWrite write) {
  constexpr std::uint16_t kFirstMmu = 0x50, kSelectPort = 0x243B, kMsxSlots = 0xA8;
  const bool is_next = machine.descriptor().cpu == Cpu::z80n;
  const bool is_port = write.space == Space::port;
  const std::uint16_t next_register = !is_port                       ? write.address
                                      : write.address == kSelectPort ? write.byte
                                                                     : 0;
  if (next_register / 8 == kFirstMmu / 8) {
    remark_ = looks_like_switch(machine, pc, fmt::format("nextreg ${:02X}", next_register), "a Spectrum Next",
                                "machine = \"next\" would follow that");
  } else if (is_port && write.address == 0x7FFD) {
    remark_ =
        looks_like_switch(machine, pc, "port $7FFD", is_next ? "a Spectrum Next" : "a Spectrum 128",
                          fmt::format("machine = \"{}\" would follow that", is_next ? "next" : "zx128"));
  } else if (is_port && (write.address & 0xFF) == kMsxSlots) {
    remark_ = looks_like_switch(machine, pc, "port $A8", "an MSX", "a 'machine' can describe that");
  }
}

void BankHints::see_zero_page(const Machine& machine, const Retired& retired) {
  constexpr std::uint16_t kFirstWindow = 0xA000;
  const Location pc = retired.progress.last;
  const bool is_x16 = machine.descriptor().cpu == Cpu::wdc65c02;
  is_pointer_ |= retired.reads.count >= 2 && retired.reads.addresses[0].address() <= 1 &&
                 retired.reads.addresses[1].address() <= 2;
  reaches_window_ |= pc.address() >= kFirstWindow;
  for (const Location from : retired.reads) reaches_window_ |= from.address() >= kFirstWindow;
  for (std::size_t i = 0; i < retired.write_count; ++i) {
    const Location to = retired.writes[i].to;
    reaches_window_ |= to.address() >= kFirstWindow;
    if (to.address() > 1 || !of_zero_page_.empty() || machine.memory().has(to, Memory::kWatched) ||
        (!is_x16 && to.address() == 0))
      continue;
    of_zero_page_ = looks_like_switch(
        machine, pc, fmt::format("${:02X}", to.address()), is_x16 ? "a Commander X16" : "a C64",
        is_x16 ? "machine = \"x16\" would follow that" : "a 'machine' can describe the 6510's port");
  }
}

}  // namespace listcheck::detail
