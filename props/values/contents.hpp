#pragma once

#include "models/model.hpp"
#include "props/finding.hpp"

namespace listcheck::detail {

// The definition of what a sequence or a table must show: reads its size and its elements, and says what is
// wrong.
class ContentsCheck {
 public:
  explicit ContentsCheck(Subject& subject)
      : subject_(subject), spec_(subject.spec()), last_met_(spec_.capacity) {}

  void check(const Model& model, Findings& findings);
  // Reads them as `check` would for a model of this size. The result lasts until the next reading.
  std::span<const Element> read(std::uint32_t expected_size);
  std::span<const Element> last_read() const { return found_; }

 private:
  void check_in_order(const Model& model, Findings& findings) const;
  void check_in_any_order(const Model& model, Findings& findings);
  void check_entries(const Model& model, Findings& findings);

  Subject& subject_;
  const SubjectSpec& spec_;
  Word size_ = 0;
  std::vector<Element> found_;
  std::vector<Element> misplaced_;
  std::vector<Word> unmatched_;
  std::vector<std::uint64_t> last_met_;  // by slot: the round in which its key was last found
  std::uint64_t round_ = 0;
};

}  // namespace listcheck::detail
