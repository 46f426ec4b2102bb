#include "machine/run/mainboard.hpp"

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

}  // namespace

void Mainboard::guarded_write(std::uint16_t address, std::uint8_t byte, std::uint16_t pc, std::uint16_t sp) {
  const Memory::Region region = memory.region(address);
  if (region == Memory::Region::ignored || region == Memory::Region::cartridge) return;
  if (region == Memory::Region::ram) {
    const bool is_stack = address >= sp && address < stacks.top && !is_borrowed(*this, sp);
    if (is_stack) deepest = std::min<std::uint32_t>(deepest, sp);
    const bool is_c_stack =
        stacks.c_pointer && address < stacks.c_top &&
        static_cast<std::uint16_t>(stacks.c_top - memory.word(*stacks.c_pointer)) >= stacks.c_top - address;
    memory.store(address, byte);
    if (is_stack || is_c_stack) return;
    if (stack_watch != nullptr) {
      stack_watch->is_lasting[address] = true;
      if (stack_watch->is_writable[address]) return;
    }
  }
  incidents.note(Property::stray_write, {.pc = pc, .address = address, .found = byte});
}

void Mainboard::unwritten_read(std::uint16_t address, std::uint16_t pc) {
  if (std::binary_search(bit_skips.begin(), bit_skips.end(), pc)) return;
  // Compilers store to a new local with ex (sp),hl or ex (sp),ix, and drop what was there.
  const bool has_prefix = (memory.byte(pc) | 0x20) == 0xFD;
  const bool exchanges = !is_6502(cpu) && memory.byte(pc + (has_prefix ? 1 : 0)) == kExchangeWithStack;
  if (exchanges) return unwritten_pull(address, pc);
  incidents.note(Property::uninitialised_read, {.pc = pc, .address = address});
}

// Popping is also how code gives back stack that it never filled.
void Mainboard::unwritten_pull(std::uint16_t address, std::uint16_t pc) {
  if (is_6502(cpu) || static_cast<std::uint16_t>(address - stacks.top) < kOverreach) return;
  if (address < stacks.top && !memory.has(address, Memory::kWatched) && !is_borrowed(*this, address)) return;
  incidents.note(Property::uninitialised_read, {.pc = pc, .address = address});
}

}  // namespace listcheck::detail
