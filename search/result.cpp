#include "search/result.hpp"

#include <algorithm>
#include <filesystem>

#include "props/names.hpp"
#include "search/gaps.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

const Failure& Result::keep(Failure failure, const Corpus* corpus, const std::string& spare) {
  try {
    // Under its signature an unfinished one would pass for minimal, and no campaign would shrink it.
    const std::string_view label = failure.is_unfinished ? kSpareLabel : name_of(failure.signature());
    if (corpus != nullptr) failure.file = corpus->save(failure.steps, label);
    std::error_code ignored;
    if (!spare.empty() && spare != failure.file) std::filesystem::remove(spare, ignored);
  } catch (const SystemError& error) {
    errors.emplace_back(error.what());
  }
  const auto longer = std::find_if(failures.begin(), failures.end(), [&](const Failure& other) {
    return other.steps.size() > failure.steps.size();
  });
  return *failures.insert(longer, std::move(failure));
}

void Result::note_gaps(const SubjectSpec& subject) {
  std::vector<std::string> unused;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (tally.by_operation[index] == 0 && !subject.operations[index].is_left_out)
      unused.push_back(subject.operations[index].name);
  }
  if (!is_interrupted()) gaps = gaps_of(tally, subject);
  if (is_interrupted()) {
    why_incomplete = "the run was interrupted";
  } else if (!unused.empty() && why_incomplete.empty()) {
    why_incomplete =
        join(unused, ", ") + " never ran: the search was too short, or what the operation needs never held";
  }
}

std::string_view name_of(Status status) {
  return status == Status::pass ? "pass" : status == Status::fail ? "fail" : "incomplete";
}

}  // namespace listcheck::detail
