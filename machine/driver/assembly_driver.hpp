#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/step.hpp"

namespace listcheck::detail {

struct AssemblyDriver {
  std::string source;
  std::uint16_t origin = 0;  // an address at which it disturbs nothing
  std::size_t size = 0;
};

// A program that makes the trace's calls, up to the step that fails, and then waits. The subject must be
// emulated. Throws InputError, which names `trace_file`, when there is no room for it.
AssemblyDriver assembly_driver(Subject& subject, std::span<const Step> steps, const std::string& trace_file);

}  // namespace listcheck::detail
