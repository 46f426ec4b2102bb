#pragma once

namespace listcheck::detail {

enum class Exit : int { held = 0, failed = 1, bad_input = 2, incomplete = 3, broke_down = 4 };

}  // namespace listcheck::detail
