#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/pool.hpp"

namespace listcheck::detail {

// The fast path compares a link in the link's own width, where a stored 1 matches an expected 257. This knows
// when a link may be expected to hold a handle that it cannot, so that Walk has to decide.
class NarrowLinks {
 public:
  // Cheap unless the subject has renewed its handles.
  void update(Subject& subject);

  [[gnu::always_inline]] bool may_mislead(const Pool& pool) const {
    if (has_any_) [[unlikely]]
      return is_any_needed(pool);
    return false;
  }

 private:
  bool is_any_needed(const Pool& pool) const;

  bool has_any_ = false;
  bool is_always_needed_ = false;  // a null does not fit, or a node does not fit a link between free ones
  std::vector<Slot> too_wide_;     // for a link between live nodes
  std::optional<std::uint32_t> version_;
};

}  // namespace listcheck::detail
