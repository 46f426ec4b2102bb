#pragma once

#include "report/picture/picture.hpp"

namespace listcheck::detail {

struct Interruption;

// The interrupt under which the last step failed. Null if there was none.
const Interruption* interruption_of(const Checker& checker, const StepVerdict& verdict);
// What its handler does: "walks the lists".
std::string handler_text(const Checker& checker);

// Adds what the handler saw and left to the picture of a step that has just broken `interrupt`.
void draw_interrupt(Picture& picture, Checker& checker);

}  // namespace listcheck::detail
