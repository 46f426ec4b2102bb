#pragma once

#include <algorithm>
#include <listcheck/detail/subject.hpp>

#include "models/operations.hpp"
#include "models/step.hpp"
#include "search/contain/runner.hpp"

namespace listcheck::detail {

// The few settings of each variable that a systematic search tries.
struct Choices {
  std::vector<std::uint16_t> lists{0};
  std::vector<std::uint32_t> nodes;  // names, which may be loose
  std::vector<Word> values{0};
  std::vector<Word> sought_values;  // for an operation that looks for one, if they are others
  std::vector<Word> keys{0};
  std::vector<Word> numbers{0};  // one above a variable's range stands for its most
  std::vector<Word> positions{0, position_from_end(0)};
  std::vector<Word> sizes{0};  // as steps hold them
  std::vector<Slot> slots{kNoSlot};
  std::uint32_t noise = 0;
};

// Every operation with every combination of them, and the misuse that it tolerates. The plainest come first.
Steps moves_of(const SubjectSpec& subject, const Choices& choices);

// For the choices that repeat a step's own: its numbers, or else 0, and the node that it supplies, or
// kNoSlot.
std::vector<Word> numbers_of(const Step& step, const SubjectSpec& subject);
Slot supplied_slot(const Step& step, const SubjectSpec& subject);

// Adds the lowest new multiple of 2 to the `shift` that is in key 0's bucket, or that is not, if one is near.
void add_key_beside_zero(std::vector<Word>& keys, Subject& subject, std::uint32_t shift, bool shares_bucket);

template <class T>
void add_once(std::vector<T>& items, T item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

}  // namespace listcheck::detail
