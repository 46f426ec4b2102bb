#pragma once

#include <boost/container/flat_map.hpp>
#include <listcheck/detail/subject.hpp>
#include <string>

namespace listcheck::detail {

// Translates between a subject's handles and the model's slots.
class NodeIndex {
 public:
  explicit NodeIndex(Subject& subject) : subject_(&subject.spec()), handles_(&subject.handles()) {}

  // After the subject has renewed its handles.
  void rebuild();
  // For a subject that makes its own nodes.
  void bind(Slot slot, Word handle);

  Word handle(std::uint32_t slot) const { return nodes_[slot]; }
  Word null(std::uint32_t list) const { return nulls_[list]; }

  // kNoSlot for null, a reserved node or a wild handle.
  Slot slot_of(Word handle) const {
    if (stride_ == 0) return look_up(handle);
    const Word offset = handle - first_;
    const Word slot = std::rotr(offset * odd_inverse_, stride_twos_);
    return slot < capacity_ ? static_cast<Slot>(slot) : kNoSlot;
  }

  bool is_reserved(Word handle) const;

  // "5", "$C015" or, for a pointer, which differs from run to run, "#3".
  std::string label(std::uint32_t slot) const;
  // "node 5", "null", "$1234 (no node)".
  std::string describe(Word handle, Word null) const;
  // In or near an arena: "$C015", or for a pointer "arena+21".
  std::string address_text(Word address) const;

 private:
  Slot look_up(Word handle) const;

  const SubjectSpec* subject_;
  Handles* handles_;
  const Word* nodes_ = nullptr;  // into handles_, a load nearer
  const Word* nulls_ = nullptr;
  Word first_ = 0;
  Word stride_ = 0;  // 0 when the handles are not evenly spaced
  // To divide by the stride exactly, multiply by the first and rotate by the second. What is no multiple
  // comes out larger than any quotient.
  Word odd_inverse_ = 1;
  int stride_twos_ = 0;
  std::uint32_t capacity_ = 0;
  boost::container::flat_map<Word, Slot> slots_;
};

}  // namespace listcheck::detail
