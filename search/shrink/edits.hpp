#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <span>

#include "models/step.hpp"

namespace listcheck::detail {

// `steps` without those that are `deleted`, and without those that name a node of theirs. An insertion beside
// such a node stays, and takes the place that the node's own step would have taken.
Steps without(std::span<const Step> steps, std::vector<bool> deleted, const SubjectSpec& subject);

// The same for `count` steps in a row.
Steps without_run(std::span<const Step> steps, std::size_t first, std::size_t count,
                  const SubjectSpec& subject);

// Shorter first; then plainer arguments; then newer nodes.
bool is_simpler(std::span<const Step> left, std::span<const Step> right, const SubjectSpec& subject);

}  // namespace listcheck::detail
