#pragma once

#include <functional>
#include <listcheck/run.hpp>

#include "impls/soa-roots/adapter.hpp"

namespace listcheck::detail {

// A sound list of 127 nodes to which a test adds a fault.
struct Mishap : soa_roots::Full<> {
  // Runs before each removal.
  static inline std::function<void(Mishap&, int list, int node)> on_remove;

  void remove(int list, std::uint8_t node) {
    if (objects.used[node] != 0) on_remove(*this, list, node);
    objects.remove(list, node);
  }

  int live() const { return static_cast<int>(std::count(objects.used.begin(), objects.used.end(), 1)); }
  bool is_in_the_middle(int node) const { return objects.next[node] != 0 && objects.prev[node] != 0; }
  void spoil() { objects.prev[0] = 1; }
};

inline Verdict check_mishap(const std::function<void(Mishap&, int, int)>& fault,
                            const Settings& settings = {.seed = 1, .cases = 3000, .hang_seconds = 0.2}) {
  Mishap::on_remove = fault;
  return listcheck::check<Mishap>("mishap", settings);
}

}  // namespace listcheck::detail
