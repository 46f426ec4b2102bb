#pragma once

#include <string>

#include "machine/run/machine.hpp"

namespace listcheck::detail {

// "'sta next,x' at $0812 (add+12, list.s:40)".
// `used` is an address that it reached, if its bank is known.
std::string explain_instruction(const Machine& machine, Location pc, std::optional<Location> used = {});

// What went wrong with a property that the machine found broken in its last operation.
std::string explain_incident(const Machine& machine, Property property);

// A condition that is false, and what it read. `key` is the descriptor's.
std::string explain_condition(const Machine& machine, std::string_view key, const Formula& condition);

// "$0204 (total) or $0205 (total+1)".
std::string explain_bytes(const Descriptor& descriptor, std::vector<Location> addresses,
                          std::string_view separator);

// The bytes that a field's cell is read from.
std::string explain_places(const Machine& machine, std::vector<Location> addresses);

}  // namespace listcheck::detail
