#pragma once

#include "cli/target.hpp"

namespace listcheck::detail {

// A trace or a libFuzzer input that the command line named. Throws InputError, also where it names a node
// that init did not leave. `lines` is as for read_trace_or_input.
Steps read_trace_for(Target& target, const std::string& file, std::vector<std::uint32_t>* lines = nullptr);

}  // namespace listcheck::detail
