#pragma once

#include "props/layout.hpp"
#include "props/values/contents.hpp"

namespace listcheck::detail {

// Sequences and tables, which are known by their values alone.
class ValueLayout final : public Layout, private Chooser {
 public:
  ValueLayout(const Parts& parts, Reading reading)
      : Layout(parts, reading), Chooser(parts.reference.model), contents_(subject_) {}

  Chooser& chooser() override { return *this; }
  void check_start(bool) override { contents_.check(model(), findings_); }
  void check_step(const Signature& signature, const Answer& answer) override;

 private:
  bool refuses() override;
  Slot dropped_node() override;
  std::uint32_t place_meant(std::uint32_t position) override;

  Slot dropped_entry();
  Slot dropped_item();
  void check_answer(const Answer& answer);
  void adopt_order();

  ContentsCheck contents_;
};

}  // namespace listcheck::detail
