// The instructions that a failing call ran.
#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// Each loop keeps its first turn. An entry without registers counts the others.
std::vector<Executed> with_loops_folded(std::span<const Executed> path);

// With its loops folded. A long path loses the compiler's runtime routines, and then its middle.
std::string path_text(std::span<const Executed> path);

}  // namespace listcheck::detail
