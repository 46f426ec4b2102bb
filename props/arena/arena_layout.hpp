#pragma once

#include "props/arena/arena_check.hpp"
#include "props/layout.hpp"

namespace listcheck::detail {

// An allocator: nothing of it is read but the blocks that it has handed out, which are filled as their owners
// would.
class ArenaLayout final : public Layout, private Chooser {
 public:
  ArenaLayout(const Parts& parts, Reading reading)
      : Layout(parts, reading),
        Chooser(parts.reference.model),
        check_(subject_, reference_.nodes, findings_) {}

  Chooser& chooser() override { return *this; }
  void check_start(bool) override { take_over(false); }
  void check_step(const Signature& signature, const Answer& answer) override;
  void take_over(bool) override;

 private:
  std::optional<Word> address_for(Word size, Slot resized) override;
  void check_others(Slot granted);

  ArenaCheck check_;
  std::vector<Word> written_;
};

}  // namespace listcheck::detail
