// A trace as the bytes that libFuzzer keeps, and writes to its crash files.
//
// After a four-byte mark, each step is a code for its operation, the bits that say which arguments follow,
// and those, all as LEB128. Operations go by their meaning, so an input suits every version of a structure,
// as a trace does.
#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <optional>
#include <span>
#include <string_view>

#include "models/step.hpp"

namespace listcheck::detail {

// The longest trace that is kept and mutated: room to fill the pool, drain it and fill it again.
std::size_t longest_input_steps(const SubjectSpec& subject);
std::size_t longest_input_bytes(const SubjectSpec& subject);

// As many whole steps as fit in `limit` bytes.
std::string encode_input(std::span<const Step> steps, const SubjectSpec& subject,
                         std::size_t limit = std::string::npos);

// Steps that are safe to run and to write as text. Nothing when the bytes are no input for this subject.
std::optional<Steps> decode_input(std::string_view bytes, const SubjectSpec& subject);

// Of either an input or the text of a trace. Anything else is the empty trace.
Steps steps_of(std::string_view bytes, const SubjectSpec& subject);

// The same from a file, but anything else is an InputError. An input leaves `lines` empty.
Steps read_trace_or_input(const std::string& path, const SubjectSpec& subject,
                          std::vector<std::uint32_t>* lines = nullptr);

}  // namespace listcheck::detail
