#pragma once

#include <listcheck/detail/subject_spec.hpp>

namespace listcheck::detail {

// The progress line while a failure is shrunk. It serves as a ShrinkProgress.
class ShrinkStatus {
 public:
  void begin(const SubjectSpec& subject, Property signature, std::size_t length);
  void operator()(std::size_t length, std::uint64_t tries) const;

 private:
  std::string opening_;
};

}  // namespace listcheck::detail
