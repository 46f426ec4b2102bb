// Finds what a routine depends on, by changing one byte at a time and calling it again.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

struct Influence {
  Place place;
  bool selects = false;         // it changes which addresses are written
  std::vector<Address> copies;  // where it is stored as it is
};

// Of the registers, the stacked bytes and `variables`, those that change what the call does.
std::vector<Influence> influences(const Context& context, const Snapshot& memory, Entry routine,
                                  std::span<const Setting> settings, std::span<const Address> variables);

// Whether a caller could leave an argument there: it is RAM, and no unnamed part of the image.
bool may_hold_argument(const Context& context, Address address);

// The ports of two bytes that have one of `places`, or with `needs_both` two.
std::vector<Port> wide_ports(Cpu cpu, std::span<const Place> places, bool needs_both);

std::vector<Place> register_places(Cpu cpu);
// Those, and the stacked bytes that the call read.
std::vector<Place> passing_places(Cpu cpu, const Run& run);

// Whether it would widen one of the binding's inputs to two bytes.
bool is_high_half(Cpu cpu, const Binding& binding, Place place);

// The number in every register, or in every pair if it needs two bytes.
std::vector<Setting> everywhere(Cpu cpu, unsigned number);

// "a, hl, stacked byte 2 and count", or "nothing".
std::string place_names(const Survey& survey, Cpu cpu, std::span<const Place> places);

// What became of a call that did not return, and which key would help.
std::string why_no_return(const Survey& survey, const Run& run);

}  // namespace listcheck::detail::starter
