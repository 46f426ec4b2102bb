#include "machine/run/payloads.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace listcheck::detail {

Payloads::Payloads(Machine& machine) : machine_(machine), owners_(kAddresses) {
  const Descriptor& descriptor = machine.descriptor();
  for (Slot slot = 0; slot < descriptor.payloads.size(); ++slot) {
    std::uint16_t offset = 0;
    for (const std::uint16_t address : descriptor.payloads[slot]) {
      if (machine.memory().region(address) != Memory::Region::ram) {
        throw InputError(descriptor.file, descriptor.payload_line,
                         fmt::format("'payload' covers ${:04X}, which is no RAM", address));
      }
      owners_[address] = {slot, offset++};
    }
  }
}

void Payloads::fill(Slot slot) {
  for (const std::uint16_t address : machine_.descriptor().payloads[slot])
    machine_.store_as_caller(address, payload_byte(slot, owners_[address].offset));
}

void Payloads::note_writes() {
  written_.clear();
  for (const std::uint16_t address : machine_.memory().log()) {
    if (owners_[address].slot != kNoSlot) written_.push_back(address);
  }
}

bool Payloads::hold(const Census& census) {
  for (const std::uint16_t address : written_) {
    const Owner owner = owners_[address];
    damage_ = {owner.slot, address, payload_byte(owner.slot, owner.offset)};
    if (census.is_live(owner.slot) && machine_.memory().byte(address) != damage_.filled) return false;
  }
  return true;
}

}  // namespace listcheck::detail
