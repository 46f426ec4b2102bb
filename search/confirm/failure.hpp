#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/step.hpp"
#include "props/finding.hpp"

namespace listcheck::detail {

// A finding, with where it lies in an emulated subject.
struct Evidence {
  Finding finding;
  std::string place;                    // of the wrong cell
  std::optional<Executed> instruction;  // the one at fault, or that last wrote the cell
};

inline constexpr std::string_view kDestructor = "the destructor";

// A failing trace, and all that is known of what went wrong.
struct Failure {
  PropertySet broken;
  Steps steps;                     // the last one fails; none if init does
  std::vector<Evidence> evidence;  // in the order of the properties
  std::vector<Executed> executed;  // the failing call's instructions
  std::string output;              // what a native subject printed, such as a sanitizer's report
  std::string member;          // of the adapter, that crashed or hung, unless the operation did: "size(0)"
  bool reproduced = true;      // in a fresh process
  std::string file;            // where the trace is, once saved
  std::string picture;         // of the failing step, as lines of text
  std::string diagnosis;       // a sentence on where else the fault may lie; see diagnosis.hpp
  bool is_unfinished = false;  // shrinking was stopped early

  Property signature() const { return broken.first(); }
};

}  // namespace listcheck::detail
