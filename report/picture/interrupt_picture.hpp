#pragma once

#include "report/picture/picture.hpp"

namespace listcheck::detail {

// Adds what the handler saw and left to the picture of a step that has just broken `interrupt`.
void draw_interrupt(Picture& picture, Checker& checker);

}  // namespace listcheck::detail
