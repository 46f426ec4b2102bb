#include "props/checker_step.hpp"

namespace listcheck::detail {

Checker::Stepper Checker::stepper_for(Action action, bool is_lean) {
  return compiled_for(action, is_lean, []<Action A, bool kLean>() -> Stepper {
    return [](Checker& checker, const Step& step, std::uint32_t index) {
      return checker.run_as<A, kLean>(step, index);
    };
  });
}

}  // namespace listcheck::detail
