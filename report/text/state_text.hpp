#pragma once

#include "props/checker.hpp"

namespace listcheck::detail {

// What the subject holds now, read through its own links: a line for each list that has nodes, and one for
// the free nodes. Without nodes, one line of items, entries or blocks. Long lines lose their middle.
std::string state_text(Checker& checker);

}  // namespace listcheck::detail
