#include <algorithm>
#include <listcheck/detail/nodeless_subject.hpp>
#include <listcheck/detail/shapes.hpp>
#include <numeric>

#include "models/nodeless.hpp"
#include "models/own_code.hpp"
#include "props/native/sanitizer.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {

NodelessSubject::NodelessSubject(const std::string& name, const SequenceShape& shape,
                                 const CommonMembers& members)
    : NativeSubject(name, general_shape(shape), members) {
  spec_.model = ModelKind::sequence;
  spec_.any_order = shape.any_order;
}

NodelessSubject::NodelessSubject(const std::string& name, const TableShape& shape,
                                 const CommonMembers& members)
    : NativeSubject(name, general_shape(shape), members) {
  spec_.model = ModelKind::table;
  spec_.lists = buckets_of_table(spec_, members.bucket != nullptr);
}

NodelessSubject::NodelessSubject(const std::string& name, const ArenaShape& shape,
                                 const CommonMembers& members)
    : NativeSubject(name, general_shape(shape), members) {
  spec_.model = ModelKind::allocator;
  spec_.arena = {shape.least_size, shape.most_size, shape.align, shape.largest, shape.slack};
  if (shape.least_size > shape.most_size) throw InputError(name, "shape.least_size is above shape.most_size");
  if (shape.align == 0) throw InputError(name, "shape.align must be at least 1");
}

NodelessSubject::~NodelessSubject() { NodelessSubject::tear_down(); }

void NodelessSubject::finish(std::span<const std::string_view> helpers) {
  const auto describe = [this](Field field, bool is_given) {
    spec_.widths[static_cast<std::size_t>(field)] = is_given ? sizeof(Word) : 0;
  };
  describe(Field::live_count, read_size_ != nullptr);
  describe(Field::key, visit_entries_ != nullptr);
  describe(Field::value, read_items_ || (visit_entries_ && entries_have_values_));
  if (read_items_ && !read_size_) throw InputError(spec_.name, "ops.item() needs ops.size()");
  if (spec_.model == ModelKind::allocator && arena_parts_.empty())
    throw InputError(spec_.name, "an allocator needs ops.arena(), which gives the memory that it hands out");
  for (const Operation& operation : spec_.operations) {
    if (const std::string fault = fault_in_operation(operation, spec_); !fault.empty())
      throw InputError(operation.origin, fault);
  }
  if (const std::string fault = fault_in_skipping(spec_); !fault.empty())
    throw InputError(spec_.name, "shape.skip: " + fault);
  finish_spec();
  std::iota(handles_.nodes.begin(), handles_.nodes.end(), Word{0});

  for (const std::string_view name : helpers) note_if_never_run(name);
  if (members_.bucket != nullptr && spec_.model != ModelKind::table)
    spec_.assumptions.emplace_back("bucket() is unused: it is for a table");
  for (std::string& remark : remarks_on(spec_)) spec_.assumptions.push_back(std::move(remark));
}

Outcome NodelessSubject::reset() {
  renew_adapter();
  if (!arena_parts_.empty()) find_arena();
  return {};
}

// An allocator that poisons its free bytes would otherwise meet that poison in the next trace's init.
void NodelessSubject::tear_down() {
  for (const Block part : handles_.arena) unpoison(reinterpret_cast<void*>(part.address), part.size);
  handles_.arena.clear();
  NativeSubject::tear_down();
}

void NodelessSubject::find_arena() {
  std::vector<Block>& arena = handles_.arena;
  enter("arena()");
  for (const auto& part : arena_parts_) {
    const std::span<const std::byte> bytes = part();
    arena.push_back({reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()});
  }
  leave();
  std::sort(arena.begin(), arena.end(), [](Block one, Block other) { return one.address < other.address; });
  if (const std::string fault = fault_in_arena(arena, spec_.arena); !fault.empty())
    blame_adapter(spec_.name, fault);
}

std::uint32_t NodelessSubject::bucket(Word key) {
  return members_.bucket != nullptr ? NativeSubject::bucket(key)
                                    : static_cast<std::uint32_t>(key % spec_.lists);
}

// A table's fields have no index here: list_elements gives them.
Word NodelessSubject::read(Field field, std::uint32_t index) {
  if (field == Field::live_count && read_size_) {
    enter("size()");
    return leave_with(read_size_());
  }
  Element item{.place = index};
  if (field == Field::value && read_items_) {
    enter("item", Word{index});
    read_items_({&item, 1});
    leave();
  }
  return item.value;
}

void NodelessSubject::list_elements(std::vector<Element>& elements, std::uint32_t most) {
  const std::size_t first = elements.size();
  if (read_items_) {
    elements.resize(first + most);
    for (std::uint32_t place = 0; place < most; ++place) elements[first + place].place = place;
    enter("item()");
    read_items_(std::span(elements).subspan(first));
  } else if (visit_entries_) {
    enter("entries()");
    visit_entries_({elements, first + most});
  }
  leave();
}

}  // namespace listcheck::detail
