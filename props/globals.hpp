#pragma once

#include <cstdint>
#include <span>

namespace listcheck::detail {

// Finds the variables that each trace starts afresh. Called before a fork, it spares each child the search.
void find_user_globals();
// The first call notes what they hold, and each later one puts that back.
void restore_user_globals();

// Copies bytes that the sanitizers may have fenced off.
void copy_bytes_unchecked(std::span<const std::uint8_t> from, std::uint8_t* to);

// How many bytes at the start of both are the same, likewise.
std::size_t same_bytes_unchecked(std::span<const std::uint8_t> one, const std::uint8_t* other);

// Whether this program runs under AddressSanitizer.
bool has_address_sanitizer();
void unpoison(void* start, std::size_t size);
// Where ASan notes which of these bytes are poisoned. Empty without it.
std::span<std::uint8_t> poison_marks_of(std::span<std::uint8_t> bytes);

}  // namespace listcheck::detail
