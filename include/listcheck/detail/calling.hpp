// What the binders share for calling a user's functions.
#pragma once

#include <functional>
#include <listcheck/detail/common_members.hpp>
#include <listcheck/detail/takes.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

// What a function that cannot be called with its arguments is taken to return.
struct NotCallable {};

template <class Function, class... Given>
decltype(auto) call_if_it_fits(Function& function, Given&&... given) {
  if constexpr (!std::is_invocable_v<Function&, Given...>) {
    return NotCallable{};
  } else if constexpr (std::is_member_pointer_v<Function>) {
    return std::invoke(function, std::forward<Given>(given)...);
  } else {
    return function(std::forward<Given>(given)...);
  }
}

template <class Meaning>
constexpr bool is_meaning() {
  static_assert(std::is_base_of_v<BuiltInTag, Meaning>,
                "listcheck: write ops.add(name, listcheck::does::..., call) or ops.add(name, "
                "listcheck::takes(...), call, effect)");
  return std::is_base_of_v<BuiltInTag, Meaning>;
}

template <class S, ParameterKind K>
auto number_argument(Word word) {
  if constexpr (K == ParameterKind::value) {
    return static_cast<NumberOf<kShapeOf<S>.value_bits>>(word);
  } else if constexpr (K == ParameterKind::key) {
    return static_cast<NumberOf<kShapeOf<S>.key_bits>>(word);
  } else if constexpr (K == ParameterKind::size) {
    return static_cast<std::size_t>(word);
  } else {
    return static_cast<int>(word);
  }
}

// Runs an effect.
template <class Run>
OwnAnswer answer_of(Run run) {
  using Answer = decltype(run());
  if constexpr (std::is_same_v<Answer, Lists::Node>) {
    return {.nodes = {run()}};
  } else if constexpr (std::is_same_v<Answer, Lists::Nodes>) {
    return {.nodes = run()};
  } else if constexpr (Number<Answer>) {
    return {.number = static_cast<Word>(run())};
  } else {
    run();
    return {};
  }
}

// A call's number, for holding against that of an effect which returns an `Answer`.
template <class Answer, class Result>
Reply reply_like(Result result) {
  using Truth = std::conditional_t<std::is_same_v<Answer, bool>, bool, Result>;
  return {.result = static_cast<Word>(static_cast<Truth>(result))};
}

template <class S, class Holds>
std::function<bool()> condition_on(void* storage, Holds holds) {
  constexpr bool kFits = std::is_invocable_r_v<bool, Holds&, S&>;
  static_assert(kFits, "listcheck: ensures_failed() is given a function of the adapter that returns bool");
  if constexpr (kFits)
    return [storage, holds]() mutable -> bool { return std::invoke(holds, adapter_at<S>(storage)); };
  return nullptr;
}

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
