// The members that an adapter of any model may have.
#pragma once

#include <listcheck/detail/members.hpp>
#include <listcheck/detail/native_subject.hpp>
#include <new>
#include <utility>

namespace listcheck {
template <class S>
class Operations;
}

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class S>
[[gnu::always_inline]] inline S& adapter_at(void* storage) {
  return *__builtin_launder(static_cast<S*>(storage));
}

template <class S, class Member>
constexpr bool gives_truth() {
  if constexpr (Member::template found<S>()) {
    return std::is_constructible_v<bool, decltype(Member::call(std::declval<S&>(), {}))>;
  }
  return true;
}

template <class S>
CommonMembers common_members() {
  constexpr Shape kShape = kShapeOf<S>;
  static_assert(kShape.capacity >= 1 && kShape.capacity <= kMostNodes,
                "listcheck: shape.capacity must be from 1 to 65,535");
  static_assert(
      kShape.value_bits >= 1 && kShape.value_bits <= 64 && kShape.key_bits >= 1 && kShape.key_bits <= 64,
      "listcheck: shape.value_bits and shape.key_bits must be from 1 to 64");
  static_assert(std::is_default_constructible_v<S>, "listcheck: an adapter must be default constructible");
  constexpr bool kGiveTruth = gives_truth<S, member::Invariant>() && gives_truth<S, member::Admits>() &&
                              gives_truth<S, member::Ensures>();
  static_assert(kGiveTruth, "listcheck: invariant, admits and ensures must give true or false");

  CommonMembers members{.size = sizeof(S), .alignment = alignof(S)};
  if constexpr (std::is_default_constructible_v<S>)
    members.construct = [](void* storage) { new (storage) S(); };
  if constexpr (!std::is_trivially_destructible_v<S>)
    members.destroy = [](void* storage) { adapter_at<S>(storage).~S(); };
  if constexpr (member::Init::found<S>()) {
    members.init = [](void* storage) { static_cast<void>(adapter_at<S>(storage).init()); };
    members.init_has_result = !std::is_void_v<decltype(std::declval<S&>().init())>;
  }
  if constexpr (kGiveTruth && member::Invariant::found<S>())
    members.invariant = [](void* storage) { return static_cast<bool>(adapter_at<S>(storage).invariant()); };
  if constexpr (kGiveTruth && member::Admits::found<S>()) {
    members.admits = [](void* storage, Context context) {
      return static_cast<bool>(adapter_at<S>(storage).admits(Context(context)));
    };
  }
  if constexpr (kGiveTruth && member::Ensures::found<S>()) {
    members.ensures = [](void* storage, const Context& context) {
      return static_cast<bool>(adapter_at<S>(storage).ensures(context));
    };
  }
  if constexpr (member::Bucket::found<S>()) {
    members.bucket = [](void* storage, Word key) {
      return static_cast<std::uint32_t>(
          adapter_at<S>(storage).bucket(static_cast<NumberOf<kShapeOf<S>.key_bits>>(key)));
    };
  }
  return members;
}

// Calls the adapter's listcheck_operations.
template <class S>
void add_operations(Operations<S> operations) {
  constexpr bool kIsCallable = requires { S::listcheck_operations(operations); };
  static_assert(kIsCallable,
                "listcheck: write 'static void listcheck_operations(listcheck::Operations<Adapter>& ops)'");
  if constexpr (kIsCallable) S::listcheck_operations(operations);
}

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
