#pragma once

#include "models/audit.hpp"
#include "search/generate/arguments.hpp"
#include "search/generate/drill.hpp"

namespace listcheck::detail {

// Expands a plan into steps, one at a time, each chosen in view of the checker's model.
// A case is a series of phases: travel to some occupancy, then dwell there.
class Generator {
 public:
  explicit Generator(const Checker& checker);

  // After Checker::start. Gives the most steps that the case is to try.
  std::uint32_t begin(const Plan& plan);

  void next(Step& step) {
    if (is_drilling()) {
      step = drill_.next();
      return;
    }
    const Choice choice = choose();
    arguments_.fill(step, choice.operation, choice.bits);
  }

  // The first half of `next`, unless it is drilling. The rest is for the picker.
  struct Choice {
    std::uint32_t operation;
    std::uint64_t bits;
  };
  [[gnu::always_inline]] Choice choose() {
    const std::uint32_t live = pool_.live();
    if (--phase_left_ == 0 || live == arrival_) [[unlikely]]
      next_phase();
    const std::uint64_t bits = random_.next();
    const std::size_t tendency =
        live <= pile_ ? kAtEmpty : kMixed + (live > high_ ? 1 : 0) - (live < low_ ? 1 : 0);
    return {tables_[tendency][bits >> 58], bits};
  }
  ArgumentPicker& arguments() { return arguments_; }

  // While it is, the drill makes each step. A drill may end before its most steps, and the case then
  // wanders.
  bool is_drilling() const { return drill_.is_running(); }

  // What is to end the case, so that answers bring out what no field shows.
  Steps audit() { return audit_of(checker_.subject(), checker_.model(), random_); }

 private:
  static constexpr std::size_t kRising = 0, kMixed = 1, kFalling = 2, kAtEmpty = 3;
  using Table = std::array<std::uint8_t, 64>;

  // How often each kind of operation comes, whatever the number of operations of that kind.
  struct Shares {
    std::uint32_t grow, shrink, sweep, other;
  };

  void draw_weights(const Plan& plan);
  void fill_table(Table& table, Shares shares, bool can_name_nodes);
  void next_phase();
  void next_creeping_phase();
  std::uint32_t next_target();

  const Checker& checker_;
  const SubjectSpec& spec_;
  const Operation* operations_;
  const Pool& pool_;
  Random random_{0};
  ArgumentPicker arguments_;
  Drill drill_;

  std::vector<std::uint32_t> weights_;
  std::array<Table, 4> tables_{};
  bool is_grand_tour_ = false;
  bool is_brief_ = false;
  Plan::Course course_ = Plan::Course::wanders;
  std::uint32_t reach_ = 0;  // the occupancy at which the case takes the subject to be full
  std::uint32_t pile_ = 0;   // live nodes that are left alone
  std::uint32_t phases_ = 0;
  std::uint32_t phase_left_ = 0;
  std::uint32_t target_ = 0;
  std::uint32_t arrival_ = 0;  // the occupancy that ends the phase; none while dwelling
  std::uint32_t low_ = 0;      // between these the mix is even
  std::uint32_t high_ = 0;
};

}  // namespace listcheck::detail
