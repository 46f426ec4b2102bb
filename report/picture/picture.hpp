// The structure before and after a failing step, and what is wrong with it.
#pragma once

#include <functional>

#include "report/picture/scene.hpp"
#include "search/confirm/failure.hpp"
#include "search/contain/runner.hpp"

namespace listcheck::detail {

// An answer that the call should not have given.
struct WrongAnswer {
  std::string expected;
  std::string found;
  std::string remark;              // "in use" or "free", where that is what is wrong with its node
  std::uint32_t node = kNoTarget;  // the one that it gave
};

// What an interrupt met, in a step that holds without one.
struct Interrupted {
  bool is_at_entry = false;       // it came before the first instruction
  std::string handler;            // what that does: "walks the lists"
  Scene seen;                     // as the handler began
  std::optional<Scene> outcome;   // once both are done; none for a walk, which changes nothing
  bool marks_outcome = false;     // the wrong cells are those of `outcome`, and not of `seen`
  std::vector<std::size_t> rows;  // those that are wrong, and then those that either changes
};

struct Picture {
  std::optional<Scene> before;    // none when init fails
  std::optional<Scene> expected;  // none when the model cannot follow the call
  std::optional<Scene> found;     // none when the call did not come back
  std::vector<Cell> wrong;
  std::optional<WrongAnswer> answer;
  std::string misuse;                // why the step is a wrong call, if it is one
  std::vector<std::uint32_t> nodes;  // those that the step names, makes or gives
  std::vector<std::uint32_t> lists;  // those that it names, or if it names none, all that hold a node
  std::optional<Interrupted> interrupted;

  bool is_wrong(Cell cell) const;
  // Whether anything in this row of `found` is.
  bool is_wrong(std::size_t row) const;
};

// `runner` has run every step but the last, or nothing at all if init fails. Runs that step or init, unless
// it would not come back, and gives the verdict if it is the same again.
std::optional<StepVerdict> run_last_step(Runner& runner, const Failure& failure);

// With such a runner, for a model with nodes. `show` gets the picture of the state before, since reading a
// broken structure may end the process, and then the whole one if the step comes back.
void draw_last_step(Runner& runner, const Failure& failure, const std::function<void(const Picture&)>& show);

}  // namespace listcheck::detail
