#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// A sentence, if a wrong field of a native subject looks as if nothing had set it. An emulator knows for
// certain, and says so in the finding.
std::string unset_memory_hint(Sandbox& sandbox, const Failure& failure);

}  // namespace listcheck::detail
