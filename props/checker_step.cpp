#include "props/checker_step.hpp"

namespace listcheck::detail {

Checker::Stepper Checker::stepper_for(Action action, bool is_bytewise) {
  return compiled_for(action, is_bytewise, []<Action A, bool kBytewise>() -> Stepper {
    return [](Checker& checker, const Step& step, std::uint32_t index) {
      return checker.run_as<A, kBytewise>(step, index);
    };
  });
}

}  // namespace listcheck::detail
