#include "props/number_text.hpp"

namespace listcheck::detail {
namespace {

// The width in which the top bit is a sign, or 0 if there is none.
std::uint32_t signed_width(const SubjectSpec& subject, Field field) {
  const std::uint32_t declared = subject.signed_bits[static_cast<std::size_t>(field)];
  const std::uint32_t width = 8 * subject.width_of(field);
  if (field == Field::value || field == Field::key) {
    const std::uint32_t passed = field == Field::value ? subject.value_bits : subject.key_bits;
    const std::uint32_t bits = subject.native ? declared : width;
    return bits > passed ? bits : 0;
  }
  // No size comes near 2^31, so an unsigned one that is there has wrapped.
  return declared != 0 ? declared : width >= 32 ? width : 0;
}

}  // namespace

std::string number_text(const SubjectSpec& subject, Field field, Word number) {
  const std::uint32_t bits = signed_width(subject, field);
  if (bits == 0 || (number >> (bits - 1) & 1) == 0) return std::to_string(number);
  return "-" + std::to_string((0 - number) & all_ones(bits));
}

}  // namespace listcheck::detail
