// What the machine itself saw go wrong, as numbers. explain.cpp has the words.
#pragma once

#include <array>
#include <listcheck/detail/vocabulary.hpp>

#include "machine/hardware/physical.hpp"

namespace listcheck::detail {

struct Incident {
  enum class Kind : std::uint8_t {
    plain,          // the property says it all
    illegal,        // crash: the opcode at `pc`
    no_code,        // crash: `pc` led to `address`, where nothing is loaded
    broke,          // crash: `pc` is a brk, and no handler takes it
    halted,         // termination: `pc` waits for an interrupt
    wild_return,    // stack: `pc` returned to `address`, which no call pushed
    c_stack_moved,  // stack: cc65's own pointer, not the CPU's
    bank_moved,     // register: the window at `address` came back showing the cell `found`
  };

  Kind kind = Kind::plain;
  Location pc;       // of the instruction
  Location address;  // that it used
  std::uint32_t expected = 0;
  std::uint32_t found = 0;
  std::uint16_t position = 0;  // for `register`: in `keeps`, or among the windows
};

// The first incident of each property in one operation.
class Incidents {
 public:
  void note(Property property, Incident incident) {
    if (!broken_.has(property)) first_[static_cast<std::size_t>(property)] = incident;
    broken_.add(property);
  }
  void clear() { broken_ = {}; }

  PropertySet broken() const { return broken_; }
  const Incident& of(Property property) const { return first_[static_cast<std::size_t>(property)]; }

 private:
  PropertySet broken_;
  std::array<Incident, kPropertyCount> first_;
};

}  // namespace listcheck::detail
