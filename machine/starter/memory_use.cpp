// What the calls that behaved wrote, and what they read that nothing had set.
#include <algorithm>

#include "machine/starter/experiment.hpp"

namespace listcheck::detail::starter {
namespace {

std::vector<Column> columns_of(std::initializer_list<const Cells*> fields) {
  std::vector<Column> columns;
  for (const Cells* cells : fields) {
    if (cells == nullptr) continue;
    columns.push_back(cells->low);
    if (cells->high) columns.push_back(*cells->high);
  }
  return columns;
}

// Where null would lie among the nodes, if it is no header.
std::optional<int> slot_of_null(const Structure& structure) {
  const int distance = structure.nulls.first - structure.handles.first;
  if (structure.nulls.stride != 0) return std::nullopt;
  return distance % structure.handles.stride == 0 ? std::optional(distance / structure.handles.stride)
                                                  : std::nullopt;
}

class NullWatch {
 public:
  NullWatch(const Context& context, const Structure& structure, const FoundFields& fields) {
    if (!structure.is_linked()) return;
    const std::optional<int> slot = slot_of_null(structure);
    is_beside_ = slot == -1 || slot == static_cast<int>(structure.capacity);
    const Cells* prev = fields.prev ? &fields.prev->cells : nullptr;
    for (const Column column :
         columns_of({&structure.next, prev, structure.value ? &*structure.value : nullptr})) {
      Cells{column}.mark(is_of_node_, structure.capacity);
      const int distance = (structure.nulls.first - structure.handles.first) * column.step;
      if (structure.nulls.stride != 0 || distance % structure.handles.stride != 0) continue;
      const auto address = static_cast<Address>(column.base + distance / structure.handles.stride);
      // A header's fields are its list's own, and beyond the end of an array lies some other variable.
      if (fields.is_taken[address]) {
        is_whole_ = false;
      } else {
        cells_.push_back(address);
        is_whole_ &= context.start.written[address];
      }
    }
  }

  // Only an instruction that also writes to nodes can have taken null for one.
  void learn(const Run& run) {
    for (const Access& access : run.accesses) {
      if (access.is_write && is_of_node_[access.address]) writes_nodes_[access.pc] = true;
    }
  }
  bool is_of_null(const Access& write) const {
    return writes_nodes_[write.pc] && std::count(cells_.begin(), cells_.end(), write.address) != 0;
  }
  bool touches(const Access& write) const {
    return std::count(cells_.begin(), cells_.end(), write.address) != 0;
  }
  bool is_beside_nodes() const { return is_beside_; }
  bool has_fields() const { return is_beside_ && is_whole_ && !cells_.empty(); }

 private:
  std::vector<Address> cells_;
  AddressSet is_of_node_, writes_nodes_;
  bool is_beside_ = false, is_whole_ = true;
};

// On the 6502, `bit` also serves to step over an instruction.
bool only_skips(const Context& context, const Access& read) {
  return is_6502(context.testbed.cpu()) && (context.start.memory->bytes[read.pc] & 0xF7) == 0x24;
}

void note_outside(const Context& context, const Run& run, MemoryUse& use) {
  const Access* last = nullptr;
  for (const Access& access : run.accesses) {
    const bool ends_word = context.is_c && last != nullptr && last->pc == access.pc && !last->is_unset &&
                           last->address + 1 == access.address;
    if (access.is_unset && !only_skips(context, access))
      (ends_word ? use.overread : use.read_unset)[access.address] = true;
    last = &access;
  }
  for (const Location at : run.banked_writes) {
    if (!context.testbed.shows_ram(at)) use.written_in_other_bank = at.address();
  }
  for (const Address address : run.calls_outside) {
    if (std::count(use.calls_outside.begin(), use.calls_outside.end(), address) == 0)
      use.calls_outside.push_back(address);
  }
}

}  // namespace

MemoryUse memory_use_of(const Context& context, const Findings& findings, const Samples& samples) {
  MemoryUse use{.written = context.start.written, .has_switched_banks = context.testbed.has_switched_banks()};
  context.testbed.restore(*context.start.memory);
  for (const Run& run : context.start.runs) note_outside(context, run, use);
  if (!findings.structure) return use;
  NullWatch null(context, *findings.structure, findings.fields);
  for (const Sample& sample : samples.all) null.learn(sample.trial.run);
  use.written |= findings.fields.is_taken;
  use.keeps_null_slot = null.has_fields();
  AddressSet is_prev;
  if (findings.fields.prev) findings.fields.prev->cells.mark(is_prev, findings.structure->capacity);
  for (const Sample& sample : samples.all) {
    note_outside(context, sample.trial.run, use);
    for (const Access& access : sample.trial.run.accesses) {
      if (!access.is_write) continue;
      use.keeps_null_slot &= !null.touches(access);
      const bool is_of_null = null.is_of_null(access);
      if (is_of_null && null.is_beside_nodes()) use.writing_null_slot.insert(sample.routine->routine);
      if (is_prev[access.address]) use.writing_links.insert(sample.routine->routine);
      // A program that means to write there has made room for it.
      if (is_of_null && !null.is_beside_nodes() && !context.start.written[access.address]) {
        use.written_through_null = use.written_through_null.value_or(access.address);
      } else {
        use.written[access.address] = true;
      }
    }
  }
  return use;
}

}  // namespace listcheck::detail::starter
