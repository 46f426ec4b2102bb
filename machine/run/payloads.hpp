#pragma once

#include "machine/run/machine.hpp"

namespace listcheck::detail {

// Fills and checks the bytes of nodes that are their owners'. A check costs what the call wrote.
class Payloads {
 public:
  struct Damage {
    Slot slot = kNoSlot;
    Location address;
    std::uint8_t filled = 0;
  };

  // After power-on. Throws InputError if one lies where nothing can be written.
  explicit Payloads(Machine& machine);

  void fill(Slot slot);
  // Straight after a call, while the memory's log is whole.
  void note_writes();
  bool hold(const Census& census);
  // After `hold` said no.
  const Damage& damage() const { return damage_; }

 private:
  struct Owner {
    Slot slot = kNoSlot;
    std::uint16_t offset = 0;
  };

  Machine& machine_;
  CellMap<Owner> owners_;
  std::vector<Physical> written_;
  Damage damage_;
};

}  // namespace listcheck::detail
