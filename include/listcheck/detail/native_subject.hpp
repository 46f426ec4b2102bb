#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// The part of a native subject that does not depend on its adapter's type.
class NativeSubject : public Subject {
 public:
  ~NativeSubject() override;

  std::span<const Word> visited() const override { return visited_; }
  std::string explain(Property property) override;
  // Where the adapter lies.
  std::span<std::uint8_t> storage() { return {static_cast<std::uint8_t*>(storage_), size_}; }

 protected:
  NativeSubject(const std::string& name, const Shape& shape, std::size_t size, std::size_t alignment);

  void add_operation(Operation operation, Misuse tolerates);
  // For a member that is named as another model's operation.
  void note_if_never_run(Action action);
  void finish_description();

  // Puts the program's globals back as they were at the start, and clears the adapter's storage.
  void wipe();
  void set_handle(Word& place, Word handle) {
    handles_.version += place != handle ? 1 : 0;
    place = handle;
  }
  // Stops collecting, without allocating, once there are more than could be right.
  void visit(Word handle) {
    if (visited_.size() <= description_.capacity) visited_.push_back(handle);
  }
  Context context(const Call& call) const;

  void* storage_;  // never moves, so that pointers into the adapter mean the same in every trace
  std::vector<Word> visited_;
  const char* broken_assertion_ = "";

 private:
  std::size_t size_;
  std::size_t alignment_;
};

}  // namespace listcheck::detail
