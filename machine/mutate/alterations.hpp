#pragma once

#include "machine/run/listing.hpp"
#include "props/capabilities/mutable.hpp"

namespace listcheck::detail {

struct Altered {
  Alteration alteration = Alteration::drop;
  CodeBytes code{};
};

// The slips that could have been made in writing the instruction that `code` begins with. Each is a real
// instruction of the same length, or that many nops, and no two are alike.
std::vector<Altered> alterations_of(Cpu cpu, const CodeBytes& code);

}  // namespace listcheck::detail
