#pragma once

#include "models/operations.hpp"

namespace listcheck::detail {

// The subject with these operations, each a name and a meaning.
inline SubjectSpec with_operations(SubjectSpec subject,
                                   std::initializer_list<std::pair<const char*, const char*>> operations) {
  for (const auto& [name, meaning] : operations)
    subject.operations.push_back(built_in_operation(name, row_of(subject.model, meaning), subject));
  return subject;
}

// With every built-in operation of its model, and one that has two numbers of its own.
inline SubjectSpec with_every_operation(SubjectSpec subject) {
  for (std::uint32_t row = 0; row < kBuiltIns.size(); ++row) {
    if (kBuiltIns[row].model != subject.model) continue;
    Operation operation = built_in_operation(std::string(kBuiltIns[row].name), row, subject);
    if (operation.name == "nothing") {
      add_parameter(operation, {.name = "by", .least = -3, .most = 9}, subject);
      add_parameter(operation, {.name = "wide", .most = kMostOwnNumber}, subject);
    }
    subject.operations.push_back(std::move(operation));
  }
  return subject;
}

}  // namespace listcheck::detail
