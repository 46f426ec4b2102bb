#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Runs `body` in a fresh process, for a report's sake, and gives the messages that it sent. The subject may
// crash or hang there: that only ends the messages early. If a trace fails in any way, `caught` gets it.
std::vector<std::string> watch(Sandbox& sandbox, const std::function<void(Runner&, const Channel&)>& body,
                               std::optional<Catch>* caught = nullptr);

}  // namespace listcheck::detail
