#include "machine/run/mainboard.hpp"

#include "machine/cpu/mos6502_opcodes.hpp"
#include "machine/run/bit_skips.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint8_t kExchangeWithStack = 0xE3;
// A pop that fetches a one-byte argument takes the byte above it too.
constexpr std::uint32_t kOverreach = 2;
constexpr std::uint32_t kLargestFrame = 0x400;

// A stack pointer that leaps further than a frame, or over a described field, has been borrowed to move data:
// its pushes and pops are plain writes and reads.
bool is_borrowed(const Mainboard& board, std::uint32_t sp) {
  if (sp + kLargestFrame < board.deepest) return true;
  for (std::uint32_t address = sp; address < board.deepest; ++address) {
    if (board.memory.has(address, Memory::kWatched)) return true;
  }
  return false;
}

// In changing a byte, an NMOS 6502 first writes it back as it was. Only a mapper can tell.
bool write_to_mapper(Mainboard& board, std::uint16_t address, std::uint8_t byte, std::uint16_t pc) {
  using namespace mos6502;
  Memory& memory = board.memory;
  const bool is_twice =
      board.cpu == Cpu::mos6502 && group_of(decode(board.cpu, memory.byte(pc)).mnemonic) == Group::modify;
  if (is_twice) memory.write_to_mapper({Space::memory, address, memory.byte(address)});
  return memory.write_to_mapper({Space::memory, address, byte}, is_twice);
}

}  // namespace

void Mainboard::guarded_write(std::uint16_t address, std::uint8_t byte, std::uint16_t pc, std::uint16_t sp) {
  if (memory.is_decoded(address) && write_to_mapper(*this, address, byte, pc)) return;
  const Location to = memory.written_at(address);
  const Memory::Region region = memory.region(to);
  if (region != Memory::Region::ram && region != Memory::Region::rom) return;
  if (region == Memory::Region::ram) {
    const bool is_stack = address >= sp && address < stacks.top && !is_borrowed(*this, sp);
    if (is_stack) deepest = std::min<std::uint32_t>(deepest, sp);
    const bool is_c_stack =
        stacks.c_pointer && address < stacks.c_top &&
        static_cast<std::uint16_t>(stacks.c_top - memory.word(*stacks.c_pointer)) >= stacks.c_top - address;
    memory.store(to, byte);
    if (is_stack || is_c_stack) return;
    note_variable(to);
    if (memory.is_writable(to)) return;
  }
  incidents.note(Property::stray_write, {.pc = memory.at(pc), .address = to, .found = byte});
}

bool Mainboard::out(BusWrite write) { return memory.write_to_mapper(write); }

std::optional<std::uint8_t> Mainboard::in(std::uint16_t port) { return memory.read_port(port); }

void Mainboard::unwritten_read(std::uint16_t address, std::uint16_t pc) {
  if (is_6502(cpu)) {
    const auto [known, is_new] = is_bit_skip.try_emplace(memory.at(pc));
    if (is_new) known->second = skips_by_bit(cpu, *symbols, memory, pc);
    if (known->second) return;
  }
  // Compilers store to a new local with ex (sp),hl or ex (sp),ix, and drop what was there.
  const bool has_prefix = (memory.byte(pc) | 0x20) == 0xFD;
  const bool exchanges = !is_6502(cpu) && memory.byte(pc + (has_prefix ? 1 : 0)) == kExchangeWithStack;
  if (exchanges) return unwritten_pull(address, pc);
  incidents.note(Property::uninitialised_read, {.pc = memory.at(pc), .address = memory.at(address)});
}

// Popping is also how code gives back stack that it never filled.
void Mainboard::unwritten_pull(std::uint16_t address, std::uint16_t pc) {
  if (is_6502(cpu) || static_cast<std::uint16_t>(address - stacks.top) < kOverreach) return;
  if (address < stacks.top && !memory.has(address, Memory::kWatched) && !is_borrowed(*this, address)) return;
  incidents.note(Property::uninitialised_read, {.pc = memory.at(pc), .address = memory.at(address)});
}

}  // namespace listcheck::detail
