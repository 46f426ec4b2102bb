#pragma once

#include "cli/report/entry.hpp"

namespace listcheck::detail {

std::string json_report(std::span<const Entry> entries, std::optional<std::uint64_t> seed);

}  // namespace listcheck::detail
