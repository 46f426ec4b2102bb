#pragma once

#include "search/confirm/failure.hpp"
#include "search/shrink/shrink.hpp"

namespace listcheck::detail {

// Shrinks a failing trace, and confirms the result in a fresh process at the full hang limit.
// Nothing when not even the trace itself fails there.
std::optional<Failure> minimise(Sandbox& sandbox, std::span<const Step> steps, ShrinkOptions options = {});

// The same, but a failure of any signature among the shortest traces comes first.
std::optional<Failure> minimise_or_go_shallow(Sandbox& sandbox, std::span<const Step> steps,
                                              ShrinkOptions options = {});

// For when traces fail only after others.
inline constexpr std::string_view kCarriesStateNote =
    "the subject carries state from one trace to the next, so each trace ran in a process of its own; "
    "it would be faster to reset that state in init(), or keep it in the adapter";

// For a trace that failed once, and then would not.
Failure unreproduced(const Catch& caught);

}  // namespace listcheck::detail
