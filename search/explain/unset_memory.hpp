#pragma once

#include "search/contain/sandbox.hpp"
#include "search/explain/failure.hpp"

namespace listcheck::detail {

// A sentence, if a wrong field of a native subject looks as if nothing had set it. An emulator knows for
// certain, and says so in the finding.
std::string unset_memory_hint(Sandbox& sandbox, const Failure& failure);

}  // namespace listcheck::detail
