#pragma once

#include "report/entry.hpp"

namespace listcheck::detail {

// All that --json prints: the format's number, and then the keys of `body`.
std::string json_document(const Json& body);

// Of a command that ends without results.
std::string json_error(std::string_view message);

std::string json_report(std::span<const Entry> entries, std::optional<std::uint64_t> seed);

}  // namespace listcheck::detail
