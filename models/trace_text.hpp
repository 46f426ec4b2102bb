#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <span>
#include <string>
#include <string_view>

#include "models/step.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kLargestTraceFile = std::size_t{64} << 20;

// `file` is for messages. Throws InputError. `lines`, if given, gets each step's line number.
Steps parse_trace(std::string_view text, const std::string& file, const SubjectSpec& subject,
                  std::vector<std::uint32_t>* lines = nullptr);
Steps read_trace(const std::string& path, const SubjectSpec& subject,
                 std::vector<std::uint32_t>* lines = nullptr);

// A key or a value, as a trace has it: "9", "$0A".
std::string spell(Word number);
// Any argument of a step but a node.
std::string spell(const Parameter& parameter, Word argument);

// One line per step, without line ends: "a = push_front list=0 value=65".
std::vector<std::string> step_lines(std::span<const Step> steps, const SubjectSpec& subject);

// The text of a .trace file, with runs of equal steps as `repeat`.
std::string format_trace(std::span<const Step> steps, const SubjectSpec& subject);

}  // namespace listcheck::detail
