#include "models/own_code.hpp"

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

OwnCodeNote unshared_note;
OwnCodeNote* current_note = &unshared_note;

void note(const Operation& operation, std::string_view part, std::string_view what) {
  current_note->set(
      {operation.origin, ": the adapter's mistake: the ", part, " of '", operation.name, "' ", what});
}

}  // namespace

void OwnCodeNote::set(std::initializer_list<std::string_view> pieces) {
  std::size_t length = 0;
  for (const std::string_view piece : pieces)
    length += piece.copy(letters_.data() + length, letters_.size() - length);
  length_.store(static_cast<std::uint32_t>(length), std::memory_order_release);
}

std::optional<std::string> OwnCodeNote::text() const {
  const std::size_t length = std::min<std::size_t>(length_, letters_.size());
  return length == 0 ? std::nullopt : std::optional(printable({letters_.data(), length}));
}

void keep_own_code_note_in(OwnCodeNote& note) { current_note = &note; }

void run_own_code(const Operation& operation, std::string_view part, const std::function<void()>& body) {
  note(operation, part, "crashed, or did not return");
  try {
    body();
  } catch (const std::exception& error) {
    blame_own_code(operation, part, std::string("threw: ") + error.what());
  } catch (...) {
    blame_own_code(operation, part, "threw an exception");
  }
  current_note->clear();
}

void blame_own_code(const Operation& operation, std::string_view part, std::string_view what) {
  note(operation, part, what);
  throw InputError(*current_note->text());
}

void blame_adapter(std::string_view subject, std::string_view what) {
  current_note->set({subject, ": the adapter's mistake: ", what});
  throw InputError(*current_note->text());
}

}  // namespace listcheck::detail
