// Working beside AddressSanitizer, which the program may or may not have.
#pragma once

#include <cstdint>
#include <span>

namespace listcheck::detail {

using Unaligned [[gnu::aligned(1), gnu::may_alias]] = std::uint64_t;

bool has_address_sanitizer();
bool is_poisoned(void* start, std::size_t size);
void unpoison(void* start, std::size_t size);
// Where ASan notes which of these bytes are poisoned. Empty without it.
std::span<std::uint8_t> poison_marks_of(std::span<std::uint8_t> bytes);

// Copies bytes that it may have fenced off.
void copy_bytes_unchecked(std::span<const std::uint8_t> from, std::uint8_t* to);
// How many bytes at the start of both are the same, likewise.
std::size_t same_bytes_unchecked(std::span<const std::uint8_t> one, const std::uint8_t* other);

}  // namespace listcheck::detail
