#pragma once

#include <listcheck/detail/subject_spec.hpp>

namespace listcheck::detail {

// What was read from a field, in decimal. A size that has gone below zero is "-1", and not "4294967295".
std::string number_text(const SubjectSpec& subject, Field field, Word number);

}  // namespace listcheck::detail
