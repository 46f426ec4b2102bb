#include "machine/driver/assembly_driver.hpp"

#include <fmt/core.h>

#include "machine/driver/source.hpp"
#include "machine/run/emulated_subject.hpp"
#include "machine/run/listing.hpp"
#include "machine/run/room.hpp"
#include "props/names.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// What ld65 links without a configuration of the user's.
constexpr std::size_t kLargestDriver = 24 * 1024;
constexpr std::size_t kBytesOfACall = 3;
// Clearing round the driver may take one more loop.
constexpr std::size_t kBytesOfALoop = 16;

// Where the usual machines have RAM.
Range usual_ram(Cpu cpu) {
  return is_6502(cpu)       ? Range{0x0800, 0x9EFF}
         : cpu == Cpu::sm83 ? Range{0xC000, 0xDFFF}
                            : Range{0x6000, 0xFEFF};
}

// Memory that nothing wrote is better than memory that was only cleared.
std::optional<std::uint16_t> find_room(const PlainCalls& calls, const Descriptor& descriptor,
                                       std::size_t size) {
  std::vector<bool> is_touched = calls.is_needed;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    if (calls.is_written[address]) is_touched[address] = true;
  }
  const std::optional<Range> work_ram = descriptor.hardware.work_ram;
  for (const Range window :
       {work_ram.value_or(usual_ram(descriptor.cpu)), work_ram.value_or(Range{0x0200, 0xFFFF})}) {
    Stretch free = longest_free_stretch(window, is_touched);
    if (free.size() < size) free = longest_free_stretch(window, calls.is_needed);
    if (free.size() >= size) return std::max<std::uint32_t>(free.start, (free.end - size) & 0xFF00);
  }
  return std::nullopt;
}

class DriverWriter {
 public:
  DriverWriter(const Machine& machine, const PlainCalls& calls, std::uint16_t origin, std::size_t room)
      : machine_(machine), calls_(calls), origin_(origin), room_(room), source_(machine.descriptor(), calls) {
    source_.label("driver");
    source_.mask_interrupts();
    if (!boot_stays_outside()) power_on();
    for (const CallGroup& group : calls.groups) {
      source_.comment(group.title);
      if (&group == &calls.groups.back()) mark_last_step();
      for (const PlainCall& call : group.calls) call.end.empty() ? source_.call(call) : call_until(call);
    }
    source_.comment("the end");
    done_ = origin + source_.size();
    source_.wait_at("driver_done");
  }

  AssemblyDriver driver(const std::string& name) const {
    return {header(name) + "\n" + source_.text(), origin_, source_.size()};
  }

 private:
  // Start-up code that runs until an address never comes back to a caller.
  bool boot_stays_outside() const { return descriptor_.boot && descriptor_.boot->until; }

  bool is_switched(std::uint16_t address) const {
    return descriptor_.hardware.space.switched_at(address) != nullptr;
  }

  std::vector<Range> ranges_to_clear() const {
    std::vector<Range> ranges;
    for_each_address(descriptor_.memory.zeroed, [&](std::uint16_t address) {
      const Memory& memory = machine_.memory();
      const bool is_own = address >= origin_ && address < origin_ + room_;
      if (is_own || is_switched(address) || memory.has(address, Memory::kLoaded) ||
          memory.region(address) != Memory::Region::ram)
        return;
      if (ranges.empty() || ranges.back().last + 1 != address) ranges.push_back({address, address});
      ranges.back().last = address;
    });
    return ranges;
  }

  std::vector<ByteStore> selection(Location at) const {
    std::vector<ByteStore> stores;
    const std::optional<std::uint32_t> bank = descriptor_.hardware.space.bank_of(at);
    if (!bank) return stores;
    for (const BusWrite write : Mapper(descriptor_.hardware).select(at.address(), *bank))
      stores.push_back({write, "the mapper"});
    return stores;
  }

  void power_on() {
    const std::vector<Range> ranges = ranges_to_clear();
    if (!ranges.empty()) source_.comment("the memory that starts as zeros");
    for (const Range range : ranges) source_.clear(range);
    if (!descriptor_.hardware.start.empty()) source_.comment("the banks that the program starts with");
    for (const BusWrite write : descriptor_.hardware.start) source_.call({.stores = {{write}}});
    if (!descriptor_.boot) return;
    source_.comment("start-up code");
    const BankedAddress from = descriptor_.boot->from;
    PlainCall boot{descriptor_.hardware.space.at_power_on().at(from)};
    if (from.cell) boot.stores = selection(*boot.address);
    for (unsigned byte = 0; descriptor_.memory.c_stack && byte < 2; ++byte) {
      boot.stores.push_back(
          {{Space::memory, static_cast<std::uint16_t>(*descriptor_.memory.c_stack_pointer + byte),
            static_cast<std::uint8_t>(*descriptor_.memory.c_stack >> 8 * byte)}});
    }
    source_.call(boot);
    source_.lose_stack();
  }

  // The code never comes back from there, so a jump to the driver stands in its place for the time of the
  // call.
  void call_until(PlainCall call) {
    const std::uint16_t end = call.end[0].write.address;
    if (machine_.memory().region(end) != Memory::Region::ram) {
      throw InputError(descriptor_.file,
                       fmt::format("a driver cannot end a call at {}, which 'until' names and is in ROM",
                                   place_name(descriptor_, descriptor_.resting.at(end))));
    }
    const std::size_t jump = call.stores.size();
    call.stores.insert(call.stores.end(), call.end.begin(), call.end.end());
    call.stores[jump].write.byte = is_6502(descriptor_.cpu) ? 0x4C : 0xC3;
    DriverSource measured = source_;
    measured.call(call);
    const std::size_t after = origin_ + measured.size();
    call.stores[jump + 1].write.byte = static_cast<std::uint8_t>(after);
    call.stores[jump + 2].write.byte = static_cast<std::uint8_t>(after >> 8);
    source_.call(call);
    source_.lose_stack();
    source_.call({.stores = call.end});
    is_fixed_in_place_ = true;
  }

  void mark_last_step() {
    last_step_ = origin_ + source_.size();
    source_.label("last_step");
  }

  std::string commands() const {
    if (is_6502(descriptor_.cpu))
      return ";   ca65 -o driver.o driver.s\n;   ld65 -t none -o driver.bin driver.o\n";
    return fmt::format(
        ";   z80-unknown-coff-as -march={} -o driver.o driver.s\n"
        ";   z80-unknown-coff-objcopy -O binary driver.o driver.bin\n",
        descriptor_.cpu == Cpu::sm83 ? "gbz80" : name_of(descriptor_.cpu));
  }

  std::vector<std::string> instructions() const {
    const auto place = [&](BankedAddress at) { return place_name(descriptor_, descriptor_.resting.at(at)); };
    std::vector<std::string> all{"Load the program that the descriptor names."};
    bool zeroes_banks = false;
    for_each_address(descriptor_.memory.zeroed,
                     [&](std::uint16_t address) { zeroes_banks |= is_switched(address); });
    if (zeroes_banks) all.emplace_back("Clear its 'zeroed' memory in every bank.");
    if (boot_stays_outside()) {
      all.push_back(
          fmt::format("{} it from {} until {}.",
                      descriptor_.memory.zeroed.empty() ? "Run" : "Clear its 'zeroed' memory, and run",
                      place(descriptor_.boot->from), place(*descriptor_.boot->until)));
    }
    all.push_back(
        fmt::format("Load driver.bin at ${:04X}{} and jump there. "
                    "Then last_step is at ${:04X}, and driver_done at ${:04X}. Interrupts are masked.",
                    origin_,
                    is_fixed_in_place_                ? ""
                    : descriptor_.hardware.is_given() ? ", or in any other free RAM that stays mapped in,"
                                                      : ", or in any other free RAM,",
                    last_step_, done_));
    all.push_back(calls_.broken.empty()
                      ? "Every step held."
                      : "The last step breaks " + join(names_of(calls_.broken), ", ") + ".");
    if (descriptor_.interrupt)
      all.emplace_back(
          "That is without the [interrupt] handler: 'listcheck replay' says where one does harm.");
    for (const Stub& stub : descriptor_.stubs)
      all.push_back(fmt::format("The check stubs out {}; here, whatever is there runs.", place(stub.place)));
    return all;
  }

  std::string header(const std::string& name) const {
    std::string text = fmt::format("; The calls of one trace on {}. To assemble them:\n;\n{};\n",
                                   printable(name), commands());
    const std::string words = wrapped("  ", printable(join(instructions(), " ")), 2);
    for (std::string_view rest = words; !rest.empty();)
      text += fmt::format(";{}\n", take_line(rest).substr(1));
    return text;
  }

  const Machine& machine_;
  const Descriptor& descriptor_ = machine_.descriptor();
  const PlainCalls& calls_;
  std::uint16_t origin_;
  std::size_t room_;
  DriverSource source_;
  std::size_t last_step_ = 0;
  std::size_t done_ = 0;
  bool is_fixed_in_place_ = false;
};

}  // namespace

AssemblyDriver assembly_driver(Subject& subject, std::span<const Step> steps, const std::string& trace_file) {
  const Machine& machine = dynamic_cast<EmulatedSubject&>(subject).machine();
  const std::string& name = subject.spec().name;
  const PlainCalls calls = record_plain_calls(machine.descriptor(), steps, kLargestDriver / kBytesOfACall);
  const std::size_t room = DriverWriter(machine, calls, 0, 0).driver(name).size + kBytesOfALoop;
  if (room > kLargestDriver) {
    throw InputError(trace_file, fmt::format("its driver would pass the limit of {} KiB; shrink it first",
                                             kLargestDriver / 1024));
  }
  const std::optional<std::uint16_t> origin = find_room(calls, machine.descriptor(), room);
  if (!origin)
    throw InputError(trace_file,
                     fmt::format("its driver takes {}, and the subject leaves no such stretch of RAM free",
                                 counted(room, "byte")));
  return DriverWriter(machine, calls, *origin, room).driver(name);
}

}  // namespace listcheck::detail
