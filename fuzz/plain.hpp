#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// An ordinary libFuzzer program over the checked step: it takes libFuzzer's flags, and aborts at the first
// failure, which leaves a crash file. `arguments` begin with the program's name.
int run_plain_fuzzer(Subject& subject, std::vector<std::string> arguments);

}  // namespace listcheck::detail
