// The structure before and after a failing step, and what is wrong with it.
#pragma once

#include "search/contain/runner.hpp"
#include "search/explain/failure.hpp"
#include "search/explain/scene.hpp"

namespace listcheck::detail {

// An answer that the call should not have given.
struct WrongAnswer {
  std::string expected;
  std::string found;
  std::uint32_t node = kNoTarget;  // the one that it gave
};

struct Picture {
  std::optional<Scene> before;    // none when init fails
  std::optional<Scene> expected;  // none when the model cannot follow the call
  std::optional<Scene> found;     // none when the call did not come back
  std::vector<Cell> wrong;
  std::optional<WrongAnswer> answer;
  std::vector<std::uint32_t> nodes;  // those that the step names, makes or gives
  std::vector<std::uint32_t> lists;  // those that it names

  bool is_wrong(Cell cell) const;
  // Whether anything in this row of `found` is.
  bool is_wrong(std::size_t row) const;
};

// `runner` has run every step but the last, or nothing at all if init fails.
Picture picture_before(Runner& runner, const Failure& failure);

// Runs the last step too, and adds what it left. False if it would not come back, or does not fail as it did.
bool finish_picture(Picture& picture, Runner& runner, const Failure& failure);

}  // namespace listcheck::detail
