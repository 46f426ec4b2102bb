// What a sequence or a table holds at one moment.
#pragma once

#include "models/model.hpp"

namespace listcheck::detail {

struct Elements {
  std::vector<Element> elements;
  std::optional<Word> size;  // where the subject has one to read
  bool has_slots = false;    // each entry's place is its slot in the table
};

// Whether any field gives its items or entries.
bool shows_elements(const SubjectSpec& subject);

// All that the fields give, but no more than `most_items` of a sequence.
Elements found_elements(Subject& subject, std::uint32_t most_items);

// The model's, sorted where their order means nothing. Where a sequence of any order can be read, the model
// has taken the subject's order.
Elements expected_elements(const Model& model, const SubjectSpec& subject);

// "5", or with a key, "$12=5".
std::string element_text(const Element& element, const SubjectSpec& subject);

}  // namespace listcheck::detail
