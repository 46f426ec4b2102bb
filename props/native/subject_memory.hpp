#pragma once

#include <listcheck/detail/native_subject.hpp>

#include "props/native/field_sources.hpp"

namespace listcheck::detail {

// The memory in which a native subject may keep its fields, for experiments that overwrite it: the adapter,
// the user's globals, and the blocks on the heap that those point at.
class SubjectMemory {
 public:
  struct Region {
    std::span<std::uint8_t> bytes;
    PointerPath path;
    std::vector<std::uint8_t> saved;
  };

  // Not where the user's cannot be told from ASan's own, which must not be overwritten.
  static bool has_all_globals();

  // Just after init. Without ASan, what only looks like a block may crash it if it `follows_pointers`.
  SubjectMemory(NativeSubject& subject, bool follows_pointers);

  // Takes the state that `restore` returns to. A block is dropped if its pointer has changed since init.
  void save();
  std::span<const Region> regions() const { return regions_; }
  std::size_t size() const;

  // Each byte of `part` becomes (byte & kept) ^ flipped, where those repeat at every eighth address. The
  // pointers to blocks stay as they are.
  void overwrite(std::span<std::uint8_t> part, Word kept, Word flipped);
  void restore(const Region& region, std::span<std::uint8_t> part);

 private:
  void add_blocks_of(std::size_t region, const void* subject);

  std::vector<Region> regions_;
  std::vector<std::pair<std::uintptr_t*, std::uintptr_t>> pointers_;
  std::uint32_t lookups_left_ = 256;
};

}  // namespace listcheck::detail
