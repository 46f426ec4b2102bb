#pragma once

#include <listcheck/detail/native_subject.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

template <class S>
class NodelessBinder;

// What a table's `entries` calls for each entry.
class EntryVisitor {
 public:
  EntryVisitor(std::vector<Element>& elements, std::size_t most) : elements_(&elements), most_(most) {}

  void add(Word key, Word value, std::optional<std::uint32_t> slot) const {
    if (elements_->size() < most_)
      elements_->push_back({key, value, slot.value_or(static_cast<std::uint32_t>(elements_->size()))});
  }

 private:
  std::vector<Element>* elements_;
  std::size_t most_;
};

// A native sequence, table or allocator. A NodelessBinder gives it the adapter's functions.
class NodelessSubject final : public NativeSubject {
 public:
  NodelessSubject(const std::string& name, const SequenceShape& shape, const CommonMembers& members);
  NodelessSubject(const std::string& name, const TableShape& shape, const CommonMembers& members);
  NodelessSubject(const std::string& name, const ArenaShape& shape, const CommonMembers& members);
  ~NodelessSubject() override;

  // Once listcheck_operations has run. `helpers` are the members that have an operation's name. Throws
  // InputError.
  void finish(std::span<const std::string_view> helpers);

  Outcome reset() override;
  void tear_down() override;
  std::uint32_t bucket(Word key) override;
  Word read(Field field, std::uint32_t index) override;
  void observe(View&) override {}
  void list_elements(std::vector<Element>& elements, std::uint32_t most) override;

 private:
  template <class S>
  friend class NodelessBinder;

  void find_arena();

  std::function<Word()> read_size_;
  std::function<void(std::span<Element>)> read_items_;
  std::function<void(EntryVisitor)> visit_entries_;
  bool entries_have_values_ = true;
  std::vector<std::function<std::span<const std::byte>()>> arena_parts_;
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
