#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace listcheck::detail {

// The writable data of the user's own sources, which listcheck_add links between two markers. Empty without
// them.
std::vector<std::span<std::uint64_t>> user_globals();

// The first call notes what they hold, and each later one puts that back.
void restore_user_globals();

// Copies words that the sanitizers may have fenced off.
void copy_unchecked(std::span<const std::uint64_t> from, std::uint64_t* to);
void copy_bytes_unchecked(std::span<const std::uint8_t> from, std::uint8_t* to);

// Whether this program runs under AddressSanitizer.
bool has_address_sanitizer();
void unpoison(void* start, std::size_t size);
// Where ASan notes which of these bytes are poisoned. Empty without it.
std::span<std::uint8_t> poison_marks_of(std::span<std::uint8_t> bytes);

}  // namespace listcheck::detail
