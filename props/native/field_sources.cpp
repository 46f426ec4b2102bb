#include "props/native/field_sources.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <listcheck/detail/native_subject.hpp>

#include "props/native/sanitizer.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {

std::uintptr_t PointerPath::follow() const {
  std::uintptr_t address = offsets[0];
  for (std::uint32_t level = 1; level <= depth; ++level)
    address = *reinterpret_cast<const std::uintptr_t*>(address) + offsets[level];
  return address;
}

PointerPath PointerPath::plus(std::uintptr_t offset) const {
  PointerPath moved = *this;
  moved.offsets[depth] += offset;
  return moved;
}

FieldSources::FieldSources(std::vector<FieldSource> all) : all_(std::move(all)) {
  void* const page =
      ::mmap(nullptr, sizeof(Flags), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw SystemError("cannot map memory to share with a child");
  doubts_.reset(static_cast<Flags*>(page), [](Flags* flags) { ::munmap(flags, sizeof(Flags)); });
}

EnumSet<Field> FieldSources::fields() const {
  EnumSet<Field> fields;
  for (const FieldSource& source : all_) fields.add(source.field);
  return fields;
}

bool FieldSources::is_any_poisoned() const {
  return std::any_of(all_.begin(), all_.end(), [](const FieldSource& source) {
    return is_poisoned(reinterpret_cast<void*>(source.start.follow()), source.extent());
  });
}

EnumSet<Doubt> FieldSources::doubts() const {
  EnumSet<Doubt> doubts;
  for (std::uint32_t index = 0; index < doubts_->size(); ++index)
    doubts.add_if((*doubts_)[index] != 0, Doubt{index});
  return doubts;
}

FieldSources* sources_of(Subject& subject) {
  auto* const native = dynamic_cast<NativeSubject*>(&subject);
  return native != nullptr ? native->sources.get() : nullptr;
}

}  // namespace listcheck::detail
