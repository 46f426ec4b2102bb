// What a Machine writes on behalf of the code around the routines.
#include "machine/run/machine.hpp"

namespace listcheck::detail {
namespace {

// What [memory] protects can be given a content, as with a port that a routine reads; a real ROM cannot.
bool takes_a_byte(const Memory& memory, Location to) {
  if (memory.region(to) == Memory::Region::cartridge) return false;
  const Banks* banks = memory.region(to) == Memory::Region::ram ? nullptr : memory.space().memory_of(to);
  return banks == nullptr || banks->kind == Banks::Kind::ram || banks->kind == Banks::Kind::io;
}

}  // namespace

void Machine::write_as_caller(BusWrite write, bool is_stacked) {
  Memory& memory = board_.memory;
  const bool is_to_memory = write.space == Space::memory;
  const Location to = memory.written_at(write.address);
  for (Probe* probe : probes_) probe->storing(*this, {write, to, is_stacked});
  if ((!is_to_memory || memory.is_decoded(write.address)) && memory.write_to_mapper(write)) return;
  if (!is_to_memory || !takes_a_byte(memory, to)) return;
  memory.store(to, write.byte);
  if (!is_stacked) board_.note_variable(to);
}

void Machine::store_as_caller(Location to, std::uint8_t byte) {
  const BusWrite write{Space::memory, to.address(), byte};
  if (board_.memory.written_at(to.address()) == to) return write_as_caller(write);
  for (Probe* probe : probes_) probe->storing(*this, {write, to, false, true});
  if (takes_a_byte(board_.memory, to)) board_.memory.store(to, byte);
  board_.note_variable(to);
}

void Machine::write_as_caller(const Assignment& assignment, const Evaluated& evaluated,
                              std::uint16_t stacked_at) {
  using Target = Assignment::Target;
  const bool is_stacked = assignment.target == Target::stack;
  const Space space = assignment.target == Target::port      ? Space::port
                      : assignment.target == Target::nextreg ? Space::nextreg
                                                             : Space::memory;
  std::uint16_t address = is_stacked ? stacked_at + assignment.offset : evaluated.address;
  for (unsigned i = 0; i < assignment.bytes; ++i, ++address) {
    const auto byte = static_cast<std::uint8_t>(evaluated.value >> 8 * i);
    if (assignment.bank) {
      store_as_caller(board_.memory.space().in_bank(address, evaluated.bank), byte);
    } else {
      write_as_caller({space, address, byte}, is_stacked);
    }
  }
}

// Selecting a bank that is there already could change the mapper's mode, so then only the registers that read
// back are written: the program may have cleared the RAM under them.
void Machine::map_in(std::uint16_t address, Number bank) {
  Memory& memory = board_.memory;
  const AddressSpace& space = memory.space();
  if (space.switched_at(address) == nullptr) return;
  const Location wanted = space.in_bank(address, bank);
  const bool is_there = memory.at(address) == wanted;
  memory.selection(address, space.bank_of(wanted).value_or(0), selection_);
  for (const BusWrite write : selection_) {
    if (!is_there || (write.space == Space::memory && memory.region(write.address) == Memory::Region::ram))
      write_as_caller(write);
  }
}

}  // namespace listcheck::detail
