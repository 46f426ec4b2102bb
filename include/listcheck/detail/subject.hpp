#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <listcheck/detail/view.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace listcheck::detail {

// One operation as the subject gets it: nodes are handles, and numbers are no longer offsets. For a map,
// `list` is the key's bucket. A block's handle is its address, and `key` is the size that it had.
struct Call : Arguments {
  std::uint32_t operation = 0;  // into SubjectSpec::operations
  std::uint32_t noise = 0;
  std::uint32_t live = 0;    // before the call
  std::uint32_t length = 0;  // of `list`, before the call
  bool misuse = false;       // a tolerated wrong call, which must change nothing
};

struct Outcome {
  Word result = 0;
  // After `crash` or `termination` nothing else is looked at.
  PropertySet broken;
  std::uint32_t cycles = 0;
  std::uint16_t destroyed = 0;
  bool failed = false;
};

// Some bytes in a row.
struct Block {
  Word address = 0;
  Word size = 0;

  Word end() const { return address + size; }
};

// An item of a sequence, or an entry of a table.
struct Element {
  Word key = 0;
  Word value = 0;
  std::uint32_t place = 0;  // its position, or the table's slot
};

// The handles of this run. A subject whose pool can move renews them in reset, and raises the version.
struct Handles {
  std::vector<Word> nodes;  // by slot, then the reserved ones
  std::vector<Word> nulls;  // by list
  // What ends the free list. Unset: whatever ends it after init, provided that this is no node.
  std::optional<Word> free_null;
  std::vector<Block> arena;  // of an allocator, in rising order
  std::uint32_t version = 0;
};

// The model after a step, for the subject's own assertions.
class Census {
 public:
  virtual std::uint32_t live() const = 0;
  virtual std::uint32_t length(std::uint32_t list) const = 0;
  virtual bool is_live(Slot slot) const = 0;
  virtual Slot live_node(std::uint32_t index) const = 0;
  virtual Word handle(Slot slot) const = 0;
  // For a block, its size.
  virtual Word value(Slot slot) const = 0;
  // As reports write it.
  virtual std::string label(Slot slot) const = 0;

 protected:
  ~Census() = default;
};

// The line of source that an instruction came from.
struct SourceText {
  std::string file;  // empty when the symbols have no line for it
  std::uint32_t line = 0;
  std::string text;        // empty when the file was not found
  bool is_caller = false;  // the instruction has no source at hand, and this line led to it
  bool is_stale = false;   // the file has changed since the program was built
};
// Never 0, and unlike that of the offsets and the nodes nearby.
constexpr std::uint8_t payload_byte(Slot slot, std::size_t offset) {
  return static_cast<std::uint8_t>(1 + (slot * 37 + offset * 11 + 90) % 255);
}

// One instruction of a recorded call.
struct Executed {
  std::uint32_t address = 0;
  std::string label;      // "spr_add+12", or empty
  std::string text;       // its disassembly
  std::string registers;  // after it ran
  std::string writes;     // "spr_next+1=$00"
  SourceText source;
  std::optional<std::uint32_t> bank;  // where the address is in a switched window
};

// An implementation under test. Nothing on the path from reset to observe allocates or throws.
class Subject {
 public:
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  const SubjectSpec& spec() const { return spec_; }
  // Valid after reset. For FreeKind::heap the checker fills in the nodes.
  Handles& handles() { return handles_; }

  // Before any search. `assumption` says so in the report.
  virtual void leave_out(std::span<const std::size_t> operations, const std::string& assumption) {
    for (const std::size_t index : operations) spec_.operations[index].is_left_out = true;
    spec_.assumptions.push_back(assumption);
  }

  // Back to the state just after init.
  virtual Outcome reset() = 0;
  // Runs the adapter's destructor, if it has_destructor. Only reset may follow.
  virtual void tear_down() {}
  // Asked only of an operation that has_requires.
  virtual bool admits(const Call&) { return true; }
  virtual Outcome apply(const Call& call) = 0;

  // One cell, as it is now. This defines what the subject holds; observe is the fast way to the same.
  virtual Word read(Field field, std::uint32_t index) = 0;
  virtual void observe(View& view) = 0;

  // Appends a sequence's first `most` items, or a table's entries up to that many. As it stands it reads each
  // cell.
  virtual void list_elements(std::vector<Element>& elements, std::uint32_t most);

  // Whether a link that was set to this handle would read back as it.
  virtual bool can_hold(Field, Word /*handle*/) const { return true; }

  // Below SubjectSpec::lists. For a table it only tells the search which keys collide.
  virtual std::uint32_t bucket(Word /*key*/) { return 0; }
  // The answer of the last call, where that Gives::nodes.
  virtual std::span<const Word> visited() const { return {}; }

  // For a subject that has_payload. Filling writes payload_byte to each byte that is the node's owner's.
  // Where a live node's has changed since, explain(Property::value) says how.
  virtual void fill_payload(Slot) {}
  virtual bool payloads_hold(const Census&) { return true; }

  // Asked after every step when `assertion` is watched. `call` is null after init; otherwise its node is the
  // one that was allocated, popped or found, and `refused` says whether the model expected it to fail.
  // After misuse only the invariants apply.
  virtual bool assertions_hold(const Call* /*call*/, bool /*refused*/, const Census&) { return true; }

  // The rest explains a failure, and may be slow. It speaks of the last reset or apply, once that was
  // recorded.
  virtual void record(bool /*on*/) {}
  // What went wrong with a watched property.
  virtual std::string explain(Property) { return {}; }
  virtual std::optional<Executed> culprit(Property) { return {}; }
  // The instruction of the last call that last wrote the wrong bytes of this cell. Any of `right` would have
  // done in it; with none, every byte counts.
  virtual std::optional<Executed> last_writer(Field, std::uint32_t /*index*/,
                                              std::span<const Word> /*right*/) {
    return {};
  }
  // What sets some of a cell's bytes apart: "the wrong byte is $0205 (total+1)".
  virtual std::string wrong_part(Field, std::uint32_t /*index*/, std::span<const Word> /*right*/) {
    return {};
  }
  // Where a cell is read from: "$0901 (spr_next+1)".
  virtual std::string place_of(Field, std::uint32_t /*index*/) { return {}; }
  // The last call's instructions. A long one gives its two ends, around one entry that says how many are left
  // out.
  virtual std::vector<Executed> executed() { return {}; }

 protected:
  SubjectSpec spec_;
  Handles handles_;
};

}  // namespace listcheck::detail
