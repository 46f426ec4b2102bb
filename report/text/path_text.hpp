// The instructions that a failing call ran.
#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// "$A000", or with its bank "2:$A000".
std::string address_text(std::uint32_t address, std::optional<std::uint32_t> bank);

// "pool.c:10: used[i] = 1;", or as much of that as is known.
std::string source_line_text(const SourceText& source);

// Each loop keeps its first turn. An entry without registers counts the others.
std::vector<Executed> with_loops_folded(std::span<const Executed> path);

// With its loops folded. A long path loses the compiler's runtime routines, and then its middle.
std::string path_text(std::span<const Executed> path);

}  // namespace listcheck::detail
