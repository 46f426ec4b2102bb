#pragma once

#include <rapidcheck/Gen.h>

#include "search/generate/plan.hpp"

namespace listcheck::detail {

rc::Gen<Plan> plans();

}  // namespace listcheck::detail
