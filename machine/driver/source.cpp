#include "machine/driver/source.hpp"

#include <fmt/core.h>

#include "machine/run/listing.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Number kInterruptsMasked = 0x04;

}  // namespace

void DriverSource::emit(std::size_t bytes, std::string_view instruction, std::string_view remark) {
  text_ += remark.empty() ? fmt::format("        {}\n", instruction)
                          : fmt::format("        {:<20}; {}\n", instruction, printable(remark));
  size_ += bytes;
}

std::string DriverSource::byte(Number value) const {
  return fmt::format("{}{:02X}", is_6502_ ? "$" : "0x", value & 0xFF);
}

std::string DriverSource::word(Number value) const {
  return fmt::format("{}{:04X}", is_6502_ ? "$" : "0x", value & 0xFFFF);
}

void DriverSource::comment(std::string_view text) { text_ += "\n; " + printable(text) + "\n"; }

void DriverSource::label(std::string_view name) { text_ += fmt::format("{}:\n", name); }

void DriverSource::mask_interrupts() {
  emit(1, is_6502_ ? "sei" : "di");
  if (is_6502_) emit(1, "cld");
}

void DriverSource::clear(Range range) {
  const std::uint32_t stride = is_6502_ ? 0x100 : kAddresses;
  if (is_6502_) emit(2, "lda #0");
  for (std::uint32_t first = range.first; first <= range.last; first += stride) {
    const std::uint32_t count = std::min(stride, range.last + 1 - first);
    const std::string loop = fmt::format("clear_{}", ++loops_);
    if (is_6502_) {
      emit(2, "ldx #0");
      label(loop);
      emit(3, fmt::format("sta a:{},x", word(first)));
      emit(1, "inx");
      emit(2, "cpx #" + byte(count));
      emit(2, "bne " + loop);
    } else {
      emit(3, "ld hl," + word(first));
      emit(3, "ld bc," + word(count));
      label(loop);
      emit(2, "ld (hl),0");
      for (const char* instruction : {"inc hl", "dec bc", "ld a,b", "or c"}) emit(1, instruction);
      emit(2, "jr nz," + loop);
    }
  }
}

void DriverSource::reset_stack() {
  if (is_6502_) {
    emit(2, "ldx #" + byte(calls_.stacks.top - 1));
    emit(1, "txs");
  } else {
    emit(3, "ld sp," + word(calls_.stacks.top));
  }
}

void DriverSource::store(const ByteStore& store) {
  const auto [space, address, value] = store.write;
  if (space == Space::nextreg)
    return emit(4, fmt::format("nextreg {},{}", byte(address), byte(value)), store.remark);
  emit(2, (is_6502_ ? "lda #" : "ld a,") + byte(value));
  if (space == Space::port) {
    emit(3, "ld bc," + word(address));
    return emit(2, "out (c),a", store.remark);
  }
  if (!is_6502_) return emit(3, fmt::format("ld ({}),a", word(address)), store.remark);
  const bool is_zero_page = address < 0x100;
  emit(is_zero_page ? 2 : 3, "sta " + (is_zero_page ? byte(address) : word(address)), store.remark);
}

void DriverSource::call(const PlainCall& plain) {
  if (!stack_is_at_top_) reset_stack();
  for (const ByteStore& each : plain.stores) store(each);
  if (!plain.address) return;
  push(plain.pushed);
  is_6502_ ? load_6502(plain.registers) : load_8080(plain.registers);
  emit(3, (is_6502_ ? "jsr " : "call ") + word(plain.address->address()),
       with_bank(descriptor_.hardware.space, descriptor_.symbols.name_of(*plain.address), *plain.address));
  stack_is_at_top_ = plain.pushed.empty();
}

void DriverSource::wait_at(std::string_view name) {
  label(name);
  if (is_6502_) emit(1, "clv");
  emit(2, fmt::format("{} {}", is_6502_ ? "bvc" : "jr", name));
}

void DriverSource::load_6502(const FixedSlots& registers) {
  emit(2, "lda #" + byte(registers[slot::kP] | kInterruptsMasked), "the flags");
  emit(1, "pha");
  emit(2, "lda #" + byte(registers[slot::kA]));
  emit(2, "ldx #" + byte(registers[slot::kX]));
  emit(2, "ldy #" + byte(registers[slot::kY]));
  emit(1, "plp");
}

// The slots of BC, DE and HL follow that of AF.
void DriverSource::load_pairs(const FixedSlots& registers, std::uint32_t af) {
  emit(3, "ld hl," + word(registers[af]), "a and the flags");
  emit(1, "push hl");
  emit(1, "pop af");
  for (const char* pair : {"bc", "de", "hl"}) emit(3, fmt::format("ld {},{}", pair, word(registers[++af])));
}

void DriverSource::load_8080(const FixedSlots& registers) {
  const Number special = registers[slot::kIr];
  if (calls_.uses_i) {
    emit(2, "ld a," + byte(special >> 8));
    emit(2, "ld i,a");
  }
  if (calls_.uses_r) {
    const int fetches = 7 + (calls_.uses_shadow_registers ? 8 : 0) + (calls_.uses_index_registers ? 4 : 0);
    emit(2, "ld a," + byte((special & ir::kTopOfR) | ((special - fetches) & 0x7F)),
         "r counts up to the call");
    emit(2, "ld r,a");
  }
  if (calls_.uses_shadow_registers) {
    load_pairs(registers, slot::kAf2);
    emit(1, "exx");
    emit(1, "ex af,af'");
  }
  load_pairs(registers, slot::kAf);
  if (!calls_.uses_index_registers) return;
  emit(4, "ld ix," + word(registers[slot::kIx]));
  emit(4, "ld iy," + word(registers[slot::kIy]));
}

// Only C for the Z80 and the SM83 passes arguments on the CPU's stack.
void DriverSource::push(std::span<const std::uint8_t> bytes) {
  std::size_t left = bytes.size();
  for (; left >= 2; left -= 2) {
    emit(3, "ld hl," + word(bytes[left - 1] << 8 | bytes[left - 2]), "arguments");
    emit(1, "push hl");
  }
  if (left == 0) return;
  emit(2, "ld h," + byte(bytes[0]), "an argument");
  emit(1, "push hl");
  emit(1, "inc sp");
}

}  // namespace listcheck::detail
