#pragma once

#include <listcheck/detail/built_ins.hpp>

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
  void check_end(std::uint32_t steps) override;
  void take_over(bool is_same_again) override;
  void check_step(const Signature& signature, const Answer& answer) override;

  // A plain subject has no payloads or interrupts, and drops nothing. Its steps can go through a Plain.
  bool is_plain() const;
  bool is_bytewise() const { return expectation_.is_bytewise(); }

  // Stands in for the layout in Checker::run_as. The deriver hears of each change as it is made, which saves
  // listing them.
  template <bool kIsBytewise>
  class Plain {
   public:
    static constexpr bool kMayBeInterrupted = false;

    explicit Plain(Layout& layout) : layout_(static_cast<NodeLayout&>(layout)) {}

    SubjectChooser& chooser() const { return layout_.chooser_; }
    [[gnu::always_inline]] Deriver<kIsBytewise> listener(Reference& reference) const {
      Deriver<kIsBytewise> deriver(layout_.expectation_, reference);
      deriver.begin_step();
      return deriver;
    }
    [[gnu::always_inline]] void check_step(const Signature& signature, const Answer& answer) const {
      if (!layout_.looks_right<kIsBytewise>(signature, answer)) [[unlikely]]
        layout_.check_by_walking();
    }

   private:
    NodeLayout& layout_;
  };

 private:
  // Checks the answer, and then the state by the fast path. The deriver has heard of the changes.
  template <bool kIsBytewise>
  [[gnu::always_inline]] bool looks_right(const Signature& signature, const Answer& answer) {
    // The chooser has judged what the subject said of a new node.
    if (!answer.is_new &&
        (operation().has_result || operation().has_failed || signature.gives == Gives::nodes) &&
        !last_.call.misuse)
      check_answer(answer);
    if ((signature.row == kOwnRow || kBuiltIns[signature.row].model == ModelKind::map) &&
        spec_.counts_destructions)
      check_destructions(answer);
    *is_reading_ = true;
    Deriver<kIsBytewise>(expectation_, reference_).end_step(reading_ < Reading::walk);
    const bool is_right = (signature.frees() || !chooser_.is_lost()) && is_met();
    *is_reading_ = false;
    return is_right;
  }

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
  std::int64_t steps_to_walk_ = 0;
};

}  // namespace listcheck::detail
