#include "search/confirm/ubsan.hpp"

#include <utility>

namespace listcheck::detail {
namespace {

// A report does not name its check. The words are those of compiler-rt's ubsan_handlers.cpp, which g++ uses
// too.
constexpr std::pair<std::string_view, std::string_view> kChecksByWords[] = {
    {"null pointer of type", "null"},
    {"misaligned address", "alignment"},
    {"with insufficient space", "object-size"},
    {"null pointer passed as argument", "nonnull-attribute"},
    {"null pointer returned from", "returns-nonnull-attribute"},
    {"applying zero offset", "pointer-overflow"},
    {"applying non-zero offset", "pointer-overflow"},
    {"of unsigned offset", "pointer-overflow"},
    {"pointer index expression", "pointer-overflow"},
    {"out of bounds for type", "bounds"},
    {"shift exponent", "shift"},
    {"left shift of", "shift"},
    {"division by zero", "integer-divide-by-zero"},
    {"cannot be represented in type", "signed-integer-overflow"},
    {"outside the range of representable values", "float-cast-overflow"},
    {"valid value for type 'bool'", "bool"},
    {"valid value for type 'const bool'", "bool"},
    {"valid value for type '_Bool'", "bool"},
    {"valid value for type", "enum"},
    {"variable length array bound", "vla-bound"},
    {"pointer to incorrect function type", "function"},
    {"passing zero to", "builtin"},
    {"unreachable program point", "unreachable"},
    {"end of a value-returning function", "return"},
};

}  // namespace

std::string_view ubsan_check_of(std::string_view line) {
  const std::size_t start = line.find("runtime error: ");
  for (const auto& [words, check] : kChecksByWords) {
    if (line.find(words, start) != std::string_view::npos) return check;
  }
  return {};
}

}  // namespace listcheck::detail
