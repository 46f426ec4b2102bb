#pragma once

#include "props/capabilities/mutable.hpp"
#include "search/check.hpp"

namespace listcheck::detail {

// What became of one mutant.
struct MutantStatus {
  bool was_tried = false;
  std::optional<Property> killed_by;

  bool survived() const { return was_tried && !killed_by; }
};

struct Mutation {
  Result result;  // of the unaltered subject. If that fails, there are no mutants
  MutantList list;
  std::vector<MutantStatus> statuses;  // beside list.mutants
  std::uint64_t cases = 0;             // that each mutant has to survive, after the corpus

  std::size_t tried() const;
  std::size_t killed() const;
};

struct MutateOptions {
  CheckOptions check;  // its time is for the whole run
  std::function<void(const Mutation&)> on_progress;
};

// Checks the subject, and then each of its mutants with the same corpus and cases. Throws InputError for a
// subject that has no instructions to alter.
Mutation mutate(Sandbox& sandbox, const MutateOptions& options);

}  // namespace listcheck::detail
