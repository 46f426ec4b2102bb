#pragma once

#include "cli/options.hpp"
#include "search/target.hpp"

namespace listcheck::detail {

// By its name in the catalog, or its descriptor's path, without the operations that the options leave out.
// Throws InputError, also when a report would be written over one of its files.
Target open_target(const std::string& name, const Options& options);

// All of them, so that a mistake in the last shows before the first runs. With no names: every sound subject.
std::vector<Target> open_targets(const std::vector<std::string>& names, const Options& options);

// The subject's folders in each --from.
std::vector<Corpus> sources_of(const Target& target, const Options& options);

}  // namespace listcheck::detail
