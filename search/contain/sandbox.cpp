#include "search/contain/sandbox.hpp"

#include <fmt/core.h>

#include "props/globals.hpp"
#include "props/names.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// An emulated call is bounded by its cycles. This only catches a fault of our own.
constexpr double kEmulatedHangSeconds = 3600;

}  // namespace

Sandbox::Sandbox(Subject& contained, double hang_limit)
    : subject(contained),
      hang_seconds(description().native ? hang_limit : kEmulatedHangSeconds),
      reading(description().native && (has_address_sanitizer() || description().free == FreeKind::heap)
                  ? Reading::careful
                  : Reading::bulk) {}

PropertySet Sandbox::verdict(const Board& board, const Ending& ending) const {
  const Board::State state = board.state;
  const PropertySet posted = board.broken & all_properties();
  if (state == Board::State::failed && !posted.empty()) return posted;
  const bool is_done = state == Board::State::finished || state == Board::State::tired;
  if (is_done && ending.kind == Ending::Kind::exited && ending.code == 0) return {};
  if (description().native) return {ending.property()};
  throw SystemError(fmt::format("the process that emulates {} ended unexpectedly ({} {})", description().name,
                                ending.kind == Ending::Kind::signalled ? "signal" : "status", ending.code));
}

bool Sandbox::learns_to_read_carefully(const Board& board) {
  if (!board.is_reading || !description().native) return false;
  reading = Reading::careful;
  return true;
}

}  // namespace listcheck::detail
