#pragma once

#include "props/answer.hpp"
#include "props/expectation.hpp"
#include "props/layout.hpp"
#include "props/subject_chooser.hpp"
#include "props/walk.hpp"

namespace listcheck::detail {

// Lists, pools and maps: nodes that show in links, roots, counts and free lists.
class NodeLayout final : public Layout {
 public:
  NodeLayout(const Parts& parts, Reading reading);

  SubjectChooser& chooser() override { return chooser_; }
  void check_start(bool has_new_handles) override;
  void check_step(const Operation& operation, const Answer& answer) override;
  void take_over(bool is_same_again) override;

 private:
  void learn_start();
  void check_answer(const Operation& operation, const Answer& answer);
  void check_refusal_at_capacity(const Operation& operation);
  void check_destructions(const Operation& operation, Answer answer);
  bool is_met() { return reading_ < Reading::walk ? expectation_.is_met() : reading_ == Reading::none; }
  void check_by_walking(const Operation& operation);
  void check_payloads();

  Expectation expectation_;
  Walk walk_;
  SubjectChooser chooser_;
  std::optional<Model> adopted_;  // as it was after init
  bool knows_start_ = false;
};

}  // namespace listcheck::detail
