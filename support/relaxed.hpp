// For memory that two processes use at once. Each access is a plain load or store that cannot tear. It orders
// nothing else: what must be seen whole is handed over by a message, or by the end of a process.
#pragma once

#include <atomic>
#include <type_traits>

namespace listcheck::detail {

template <class T>
[[gnu::always_inline]] inline T load_relaxed(const T& place) {
  static_assert(std::atomic_ref<T>::is_always_lock_free);
  return std::atomic_ref(const_cast<T&>(place)).load(std::memory_order_relaxed);
}

template <class T>
[[gnu::always_inline]] inline void store_relaxed(T& place, std::type_identity_t<T> value) {
  std::atomic_ref(place).store(value, std::memory_order_relaxed);
}

// Without a lock, so a count may be lost where two processes add.
template <class T>
[[gnu::always_inline]] inline void count_relaxed(T& place) {
  store_relaxed(place, load_relaxed(place) + 1);
}

// A variable that has no other access. Its constructor leaves the memory alone, so fresh pages stay unused.
template <class T>
class Relaxed {
 public:
  Relaxed() = default;
  Relaxed(const Relaxed&) = delete;
  Relaxed& operator=(const Relaxed&) = delete;

  [[gnu::always_inline]] operator T() const { return load_relaxed(value_); }
  [[gnu::always_inline]] Relaxed& operator=(T value) {
    store_relaxed(value_, value);
    return *this;
  }

 private:
  alignas(std::atomic_ref<T>::required_alignment) T value_;
};

// A byte, because a bool that a wild subject has scribbled on is undefined.
using RelaxedFlag = Relaxed<unsigned char>;

}  // namespace listcheck::detail
