#pragma once

#include <listcheck/operations.hpp>

namespace listcheck::detail {

template <class S>
std::unique_ptr<Subject> make_native(const std::string& name) {
  constexpr bool kHasShape = requires { typename std::bool_constant<general_shape(S::shape).caller_nodes>; };
  static_assert(kHasShape,
                "listcheck: an adapter needs 'static constexpr listcheck::Shape shape{.capacity = ...};'");
  if constexpr (!kHasShape) {
    return nullptr;
  } else if constexpr (Nodeless<S>) {
    auto subject = std::make_unique<NodelessSubject>(name, S::shape, common_members<S>());
    add_operations(Operations<S>(*subject));
    std::vector<std::string_view> helpers;
    for_each_operation_member<false>([&]<class Member>() {
      if constexpr (Member::template kNamed<S>) helpers.push_back(Member::kName);
    });
    subject->finish(helpers);
    return subject;
  } else {
    return std::make_unique<Adapted<S>>(name);
  }
}

}  // namespace listcheck::detail
