// The parts of the terminal's picture. Each is a title, and then a lane for what was, should be and is.
#pragma once

#include "report/picture/picture.hpp"

namespace listcheck::detail {

// One of the scenes' rows, in 80 columns, with ^^^ under what is wrong.
std::string row_text(const Picture& picture, std::size_t index, bool shows_values);

std::string answer_text(const WrongAnswer& answer);

}  // namespace listcheck::detail
