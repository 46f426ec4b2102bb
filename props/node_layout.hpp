#pragma once

#include "props/answer.hpp"
#include "props/deriver.hpp"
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
  void take_over(bool is_same_again) override;

  [[gnu::always_inline]] void check_step(const Signature& signature, const Answer& answer) override {
    // The chooser has judged what the subject said of a new node.
    const bool has_answer =
        operation().has_result || operation().has_failed || signature.gives == Gives::nodes;
    if (!answer.is_new && has_answer && !last_.call.misuse) check_answer(answer);
    if (spec_.counts_destructions) check_destructions(answer);

    *is_reading_ = true;
    Deriver(expectation_, reference_).follow(model().changes(), reading_ < Reading::walk);
    const bool looks_right = !chooser_.is_lost() && is_met();
    *is_reading_ = false;
    if (spec_.has_payload) check_payloads();
    if (!looks_right) check_by_walking();
  }

 private:
  void learn_start();
  void check_answer(Answer answer);
  void check_refusal_at_capacity();
  void check_destructions(Answer answer);
  [[gnu::always_inline]] bool is_met() {
    return reading_ < Reading::walk ? expectation_.is_met() : reading_ == Reading::none;
  }
  void check_by_walking();
  void check_payloads();

  Expectation expectation_;
  Walk walk_;
  SubjectChooser chooser_;
  std::optional<Model> adopted_;  // as it was after init
  bool knows_start_ = false;
};

}  // namespace listcheck::detail
