// A user's effect or precondition runs in the same process as the subject, but whatever goes wrong in it is
// the adapter's mistake and no failure.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <listcheck/detail/operation.hpp>
#include <optional>

namespace listcheck::detail {

// What a process has to say if it ends now. All zero, it has nothing.
class OwnCodeNote {
 public:
  void set(std::initializer_list<std::string_view> pieces);
  void clear() { length_ = 0; }
  std::optional<std::string> text() const;

 private:
  std::atomic<std::uint32_t> length_;
  std::array<char, 1024> letters_;
};

// For a child, which shares the note with its parent.
void keep_own_code_note_in(OwnCodeNote& note);

// `part` is "effect" or "precondition". Both throw InputError.
void run_own_code(const Operation& operation, std::string_view part, const std::function<void()>& body);
[[noreturn]] void blame_own_code(const Operation& operation, std::string_view part, std::string_view what);
// For a mistake that only shows once the adapter runs.
[[noreturn]] void blame_adapter(std::string_view subject, std::string_view what);

}  // namespace listcheck::detail
