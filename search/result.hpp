#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/run_log.hpp"
#include "search/corpus.hpp"

namespace listcheck::detail {

enum class Status : std::uint8_t { pass, fail, incomplete };

// What any search says of one subject.
struct Result {
  Tally tally;
  double seconds = 0;
  std::vector<Failure> failures;
  std::string why_incomplete;           // empty when the search did all that it was to do
  std::vector<std::string> notes;       // sentences for the reader
  std::vector<std::string> errors;      // of listcheck's own, such as a trace that could not be saved
  std::optional<std::size_t> replayed;  // saved traces, if the search reads the corpus
  std::vector<std::string> gaps;        // see gaps.hpp

  Status status() const {
    return !failures.empty() ? Status::fail : why_incomplete.empty() ? Status::pass : Status::incomplete;
  }

  // Saves the failure and adds it. It is added even if it cannot be saved. Once it is saved, the file
  // `spare` is deleted; see Corpus::save_spare.
  const Failure& keep(Failure failure, const Corpus* corpus, const std::string& spare = {});

  // Marks a search that was interrupted, or that never ran one of the operations, and lists its gaps.
  void note_gaps(const SubjectSpec& subject);
};

std::string_view name_of(Status status);

}  // namespace listcheck::detail
