#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kShallowDepth = 3;
// A model without nodes has fewer moves, so the same effort goes deeper.
std::size_t shallow_depth(const SubjectSpec& subject);

// The first failure, of any signature, among the traces of up to `depth` operations, the shortest and
// plainest first. It uses no seed, so a shallow fault always gives the same trace.
std::optional<Catch> find_shallow_failure(Sandbox& sandbox, std::size_t depth = kShallowDepth,
                                          std::optional<double> deadline = {});

}  // namespace listcheck::detail
