// Where a native subject keeps its fields. An adapter only has functions, so a Survey finds this by
// experiment, and nothing relies on it further than is said here.
#pragma once

#include <listcheck/detail/subject.hpp>
#include <memory>

#include "support/relaxed.hpp"

namespace listcheck::detail {

// An address, or the way to one through pointers, since a block on the heap moves from trace to trace.
struct PointerPath {
  static constexpr std::uint32_t kMostDepth = 2;

  std::uint32_t depth = 0;
  std::array<std::uintptr_t, kMostDepth + 1> offsets{};  // the first is from address 0

  std::uintptr_t follow() const;
  PointerPath plus(std::uintptr_t offset) const;
  // To what the pointer at the end of this one points at.
  PointerPath through() const { return {depth + 1, offsets}; }

  auto operator<=>(const PointerPath&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Cells of one field, evenly spaced. What each reads as depends on its own bytes alone.
struct FieldSource {
  Field field = Field::next;
  std::uint32_t first = 0, count = 0;
  PointerPath start;
  std::uint32_t stride = 0, width = 0;
  bool is_plain = false;  // bytes that hold the low end of a handle or number read as that one

  std::size_t extent() const { return std::size_t{count - 1} * stride + width; }
};

// Why the sources may not be used in some way.
enum class Doubt : std::uint32_t {
  is_not_plain,       // a sound state has other bytes than the plain ones
  has_unseen_writes,  // the write log misses some
  misleads,           // a field reads other bytes too, or its own may be poisoned
};

class FieldSources {
 public:
  // A field has all its cells among these, or none.
  explicit FieldSources(std::vector<FieldSource> all);

  std::span<const FieldSource> all() const { return all_; }
  EnumSet<Field> fields() const;
  bool is_any_poisoned() const;

  // What one process notes, all that share the subject know.
  EnumSet<Doubt> doubts() const;
  void note(Doubt doubt) { (*doubts_)[static_cast<std::size_t>(doubt)] = 1; }

 private:
  using Flags = std::array<RelaxedFlag, 3>;

  std::vector<FieldSource> all_;
  std::shared_ptr<Flags> doubts_;
};

// Null unless the subject is native, and has been surveyed.
FieldSources* sources_of(Subject& subject);

}  // namespace listcheck::detail
