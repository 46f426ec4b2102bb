#pragma once

#include "models/transition.hpp"
#include "props/answer.hpp"
#include "props/chain.hpp"
#include "props/expectation.hpp"
#include "props/layout.hpp"

namespace listcheck::detail {

// Reads the subject's choices from its answer and its fields, and reports any that it was not free to make.
class SubjectChooser final : public Chooser {
 public:
  SubjectChooser(Subject& subject, Reference& reference, Expectation& expectation, Findings& findings,
                 const LastCall& last);

  void begin_trace() { is_lost_ = false; }
  // The model could not follow what the subject did, and a finding says why.
  bool is_lost() const { return is_lost_; }

  [[gnu::always_inline]] bool refuses() override {
    if (!last_.outcome.failed || !operation().has_failed) [[likely]]
      return false;
    report_refusal();
    return true;
  }

  [[gnu::always_inline]] Slot new_node(std::uint32_t list, std::uint32_t place) override {
    Slot slot = nodes_.slot_of(last_.outcome.result);
    if (!has_own_pool_ || !gives_node(operation()) || slot == kNoSlot || model_.pool().is_live(slot))
        [[unlikely]]
      slot = doubtful_new_node(list, place);
    if (checks_reuse_ && slot != kNoSlot) check_reuse(slot);
    return slot;
  }

  Slot dropped_node() override;
  Slot new_node_after(std::uint32_t list, std::span<const Slot> before) override;
  Word value_of(Slot slot, Word given) override;
  std::uint32_t place_of(std::uint32_t list, Slot slot, std::uint32_t first, std::uint32_t last) override;
  std::span<const Slot> order_of(std::uint32_t list) override;

 private:
  const Operation& operation() const { return *last_.operation; }
  void report_refusal();
  Slot doubtful_new_node(std::uint32_t list, std::uint32_t place);
  void check_reuse(Slot taken);
  Slot node_in_no_list();
  Slot node_reused_in_list();
  void report_result(Property property, const char* why);
  Slot give_up();

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;
  NodeIndex& nodes_;
  Expectation& expectation_;
  Findings& findings_;
  const LastCall& last_;
  ChainReader chains_;
  bool has_own_pool_ = spec_.free < FreeKind::caller;
  bool checks_reuse_;
  bool is_lost_ = false;
};

}  // namespace listcheck::detail
