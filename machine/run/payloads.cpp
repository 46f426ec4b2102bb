#include "machine/run/payloads.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"

namespace listcheck::detail {

Payloads::Payloads(Machine& machine) : machine_(machine) {
  const Descriptor& descriptor = machine.descriptor();
  for (Slot slot = 0; slot < static_cast<Slot>(descriptor.payloads.size()); ++slot) {
    std::uint16_t offset = 0;
    for (const BankedAddress place : descriptor.payloads[slot]) {
      const Location address = descriptor.resting.at(place);
      if (machine.memory().region(address) != Memory::Region::ram) {
        throw InputError(descriptor.file, descriptor.payload_line,
                         fmt::format("'payload' covers ${:04X}, which is no RAM", place.address));
      }
      owners_[address] = {slot, offset++};
    }
  }
}

void Payloads::fill(Slot slot) {
  const Descriptor& descriptor = machine_.descriptor();
  std::uint16_t offset = 0;
  for (const BankedAddress place : descriptor.payloads[slot])
    machine_.store_as_caller(descriptor.resting.at(place), payload_byte(slot, offset++));
}

void Payloads::note_writes() {
  written_.clear();
  for (const Physical cell : machine_.memory().log()) {
    if (owners_.get(cell).slot != kNoSlot) written_.push_back(cell);
  }
}

bool Payloads::hold(const Census& census) {
  const Descriptor& descriptor = machine_.descriptor();
  for (const Physical cell : written_) {
    const Owner owner = owners_.get(cell);
    const Location address = descriptor.resting.at(descriptor.payloads[owner.slot][owner.offset]);
    damage_ = {owner.slot, address, payload_byte(owner.slot, owner.offset)};
    if (census.is_live(owner.slot) && machine_.memory().byte(address) != damage_.filled) return false;
  }
  return true;
}

}  // namespace listcheck::detail
