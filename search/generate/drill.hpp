#pragma once

#include "props/checker.hpp"
#include "search/generate/plan.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// A scripted case, for what chance seldom does. One kind repeats an operation until an 8-bit count of its
// calls wraps. The other takes a few lists in turn, and runs every operation at every place in each.
class Drill {
 public:
  explicit Drill(const Checker& checker);

  // How many drills it takes to do all that once.
  static std::uint32_t count_for(const SubjectSpec& subject);

  // That which the plan names, or else a random one. Gives the most steps that it can take.
  std::uint32_t begin(const Plan& plan);
  void stop() { tasks_.clear(); }
  bool is_running() const { return task_ < tasks_.size(); }
  Step next();

 private:
  // The node that a step names, or whose key or value it takes. With none, the step is to find nothing.
  enum class Target : std::uint8_t { none, head, second, tail, newest };

  struct Task {
    std::uint16_t operation = 0;
    Target target = Target::none;
    std::uint32_t list = 0;
    std::uint32_t nodes = 0;  // to have beforehand: in the list on a visit, and otherwise in the pool
    std::uint32_t times = 1;
    bool restores = false;  // has that many before each time, and not only the first
    bool crosses = false;   // moves nodes to the next list, and the next time back
  };

  void add_repeats(std::uint32_t nodes, std::uint32_t list);
  void add_visit(std::uint32_t list, std::uint32_t longest);
  bool can_aim(std::uint16_t operation, Target target) const;
  Step step_for(std::uint16_t operation, Target target, std::uint32_t list, bool crosses);
  Slot node_after(Slot slot) const;
  Word absent_key(std::uint32_t list);
  void sort_keys();

  const Checker& checker_;
  const Model& model_;
  const SubjectSpec& subject_;
  Random random_{0};
  std::vector<std::uint16_t> adders_, freers_;  // the plainest first
  std::vector<std::vector<Word>> keys_;         // a few of each bucket

  std::vector<Task> tasks_;
  std::size_t task_ = 0;
  bool visits_ = false;
  std::uint32_t done_ = 0;    // of the task's times
  std::uint32_t stalls_ = 0;  // steps that have not brought the task's nodes nearer
  std::uint32_t gap_ = 0;
  Word base_ = 0;
  std::uint32_t noise_ = 0;
};

// The plan of the nth case of a search that runs every drill once, early on.
Plan draw_plan(const SubjectSpec& subject, std::uint64_t seed, std::uint64_t case_index);
std::uint64_t first_drill_case(const SubjectSpec& subject);

}  // namespace listcheck::detail
