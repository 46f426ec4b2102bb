// Runs the program's `init` routines.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// One start, or one for each variable that could be the lists, where a routine takes a list's address.
// `power_on` is the memory before any of them.
std::vector<Start> starts_of(const Survey& survey, Testbed& testbed, const SharedSnapshot& power_on,
                             std::span<const Routine* const> routines);

// The variables that could hold a list's header, and the likeliest first.
std::vector<const Name*> header_candidates(const Survey& survey, const AddressSet& written);

// Whether the routine reads or writes just above the address that it is given there.
bool is_pointer(const Context& context, Entry routine, const Port& port);

}  // namespace listcheck::detail::starter
