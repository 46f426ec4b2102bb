#pragma once

#include <cstdint>
#include <listcheck/detail/subject_spec.hpp>
#include <vector>

namespace listcheck::detail {

// The operations that a search may draw, by what they do to the number of live nodes. A group that would be
// empty has them all.
struct OperationGroups {
  using Group = std::vector<std::uint16_t>;

  explicit OperationGroups(const SubjectSpec& subject) {
    for (std::size_t index = 0; index < subject.operations.size(); ++index) {
      const Operation& operation = subject.operations[index];
      if (operation.is_left_out) continue;
      all.push_back(static_cast<std::uint16_t>(index));
      if (operation.allocates()) growing.push_back(all.back());
      if (operation.growth == Growth::frees_one) shrinking.push_back(all.back());
    }
    if (growing.empty()) growing = all;
    if (shrinking.empty()) shrinking = all;
  }

  Group all, growing, shrinking;
};

}  // namespace listcheck::detail
