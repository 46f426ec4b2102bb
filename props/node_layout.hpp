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

  // A plain subject has no payloads or interrupts, drops nothing, and is read by the fast path. Its ordinary
  // steps can go through a Plain.
  bool is_plain() const;
  CellWidths widths() const { return expectation_.widths(); }

  // Stands in for the layout in Checker::run_as. The deriver hears of each change as it is made, which saves
  // listing them.
  template <CellWidths kCells>
  class Plain {
   public:
    static constexpr bool kIsOrdinary = true;

    explicit Plain(Layout& layout) : layout_(static_cast<NodeLayout&>(layout)) {}

    SubjectChooser& chooser() const { return layout_.chooser_; }
    [[gnu::always_inline]] Deriver<kCells> listener(Reference& reference) const {
      Deriver<kCells> deriver(layout_.expectation_, reference);
      deriver.begin_step();
      return deriver;
    }
    [[gnu::always_inline]] void check_step(const Signature& signature, const Answer& answer) const {
      layout_.check_outcome(signature, answer);
      *layout_.is_reading_ = true;
      if (signature.frees()) Deriver<kCells>(layout_.expectation_, layout_.reference_).end_step(true);
      const bool is_right = (signature.frees() || !chooser().is_lost()) && layout_.expectation_.is_met();
      *layout_.is_reading_ = false;
      if (!is_right) [[unlikely]]
        layout_.check_by_walking();
    }

   private:
    NodeLayout& layout_;
  };

 private:
  // Of a step that was no misuse.
  [[gnu::always_inline]] void check_outcome(const Signature& signature, const Answer& answer) {
    // The chooser has judged what the subject said of a new node.
    if (!answer.is_new &&
        (operation().has_result || operation().has_failed || signature.gives == Gives::nodes))
      check_answer(answer);
    if ((signature.row == kOwnRow || kBuiltIns[signature.row].model == ModelKind::map) &&
        spec_.counts_destructions)
      check_destructions(answer);
  }

  void learn_start();
  void check_answer(Answer answer);
  void check_refusal_at_capacity();
  void check_destructions(Answer answer);
  bool is_met() { return reading_ < Reading::walk ? expectation_.is_met() : reading_ == Reading::none; }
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
