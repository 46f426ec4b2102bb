#pragma once

#include <listcheck/detail/actions.hpp>
