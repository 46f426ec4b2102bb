#pragma once

#include <map>

#include "machine/run/machine.hpp"
#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// Each instruction that has left footprints, with them.
std::map<Location, Footprints::Marks> marks_of(const Footprints& footprints);

// Tells a watcher where the code goes, and leaves footprints.
class Tracker final : public Probe {
 public:
  Tracker(CodeWatcher& watcher, Footprints& footprints) : watcher_(watcher), footprints_(footprints) {}

  void before(Machine& machine, Location pc) override;
  void after(Machine& machine, const Retired& retired) override;

 private:
  // What the disassembler said of an address. Code may change itself, so the opcode is kept too.
  struct Decoded {
    std::uint8_t opcode = 0;
    std::uint8_t length = 0;  // 0: not yet
    bool can_jump = false;
    bool jumps_to_next = false;
    Footprints::Marks* marks = nullptr;
  };

  CodeWatcher& watcher_;
  Footprints& footprints_;
  CellMap<Decoded> decoded_;
  Footprints::Marks spare_{};  // for what finds no place
};

}  // namespace listcheck::detail
