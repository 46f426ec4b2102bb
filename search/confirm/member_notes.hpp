#pragma once

#include <listcheck/detail/native_subject.hpp>

#include "search/contain/runner.hpp"

namespace listcheck::detail {

// What the log names while all fields are read at once.
inline constexpr std::string_view kSomeField = "fields";

// Writes in the log which of an adapter's members is running, unless that is an operation, so that a crash
// or a hang can be laid to it. It is for good, so make it in a child, and before the runner.
class MemberNotes final : private MemberWatcher {
 public:
  MemberNotes(Subject& subject, RunLog& log);

  void follow(const Checker& checker) { checker_ = &checker; }
  // Reads the fields one by one before they are read at once, which is slow.
  void single_out_fields(bool on) { singles_out_ = on; }

  // In the parent: "next(3)", or nothing.
  static std::string running_on(const RunLog& log);

 private:
  void enter(const char* member) override;
  void enter(const char* member, Word argument) override;
  void enter(Field field, std::uint32_t index) override;
  void enter(const View& view) override;
  void leave() override { note({}); }

  void note(std::string_view text);
  void read_each_cell(const View& view, Field field);

  Subject& subject_;
  RunLog& log_;
  const Checker* checker_ = nullptr;
  bool singles_out_ = false;
};

}  // namespace listcheck::detail
