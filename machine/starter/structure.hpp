// A hypothesis about a program: enough of its layout to read the lists, and how each routine is called.
#pragma once

#include <listcheck/detail/built_ins.hpp>
#include <listcheck/shape.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "machine/starter/cells.hpp"
#include "machine/starter/survey.hpp"

namespace listcheck::detail::starter {

// Fewer would fit almost any layout.
inline constexpr unsigned kLeastNodes = 3;

// A routine that the user named, or that its label suggests.
struct Routine {
  std::string label;  // as an expression spells it
  Entry entry;
  std::vector<std::string_view> meanings;  // the operations that it may do; "init" is one
  bool is_suggested = false;

  bool is_init() const { return meanings.front() == "init"; }
};

struct Input {
  Variable variable = Variable::list;
  Port port;
  Numbering numbering;
};

struct Binding {
  std::vector<Input> inputs;
  std::vector<Setting> constants;  // arguments that mean nothing to the model

  const Input* find(Variable variable) const;
  bool has(Place place) const;
  std::vector<Setting> settings(const Arguments& arguments) const;
};

struct BoundRoutine {
  const Routine* routine = nullptr;
  std::string_view meaning;
  Binding binding;
  double rate = 0;          // of the trials in which it did what its meaning says
  std::vector<Place> live;  // the places that it was seen to depend on
  int popped = 0;
  std::string doubt;  // why it is not known how to call it

  bool is_known() const { return doubt.empty(); }
};

// The program as its `init` routines leave it.
struct Start {
  SharedSnapshot memory;
  AddressSet written;
  std::vector<BoundRoutine> routines;
  std::vector<Run> runs;
  unsigned lists = 0;  // where `init` is called for each, with its address
  Numbering headers;
};

// What every experiment needs.
struct Context {
  const Survey& survey;
  Testbed& testbed;
  const Start& start;
  bool is_c = false;

  // A search that has come this far gives up.
  bool is_spent() const;
  // For a call on a few nodes.
  std::uint32_t most_steps() const;
};

enum class ValueSource : std::uint8_t { argument, subject, caller };

// The handles of lists that are arrays.
struct Entries {
  Cells cells;  // of the first list, by position
  int list_step = 0;
  unsigned unit = 1;  // what each adds to the stored length

  Cells of(unsigned list) const { return cells.moved(static_cast<int>(list) * list_step); }
};

struct Structure {
  ModelKind model = ModelKind::lists;
  unsigned capacity = 0;
  Numbering handles;
  bool is_wide = false;
  bool caller_supplies = false;
  std::vector<Numbering> aliases;  // other numberings of the nodes, which a routine may take or give
  WhenFull when_full = WhenFull::refuse;

  BoundRoutine inserter;  // the routine from which this was learnt
  Port new_node;          // where that leaves the node, in a pool

  unsigned lists = 1;
  Cells root;  // by list: its head, or an array's length
  Cells next;
  std::optional<Entries> entries;  // in place of `next`
  Numbering nulls{0, 0};           // by list
  bool is_ring = false;
  bool root_is_tail = false;  // of a ring

  std::optional<Cells> value;
  ValueSource value_source = ValueSource::argument;
  std::vector<std::uint8_t> values;        // the low bytes that it takes
  unsigned high_bytes = 0x100;             // how many are tried, from 0
  std::optional<std::uint8_t> free_value;  // which marks a node as free
  Order order = Order::ascending;
  Ties ties = Ties::after;

  std::map<std::string, std::string> doubts;  // by key: why the user must fill it in

  bool is_linked() const { return model == ModelKind::lists && !entries; }
  // The cells in which a list keeps its handles.
  const Cells& links() const { return entries ? entries->cells : next; }
  // From one node's fields to the next one's, as far as the links or the handles tell.
  int node_step() const { return is_linked() ? next.low.step : handles.stride; }
  // The bytes from which the lists and their values are read.
  AddressSet footprint() const;
  std::optional<Slot> slot_of(unsigned handle) const;
  // Nothing if it does not end as it should.
  std::optional<std::vector<Slot>> read_list(const Snapshot& memory, unsigned list) const;
};

const BuiltIn& built_in_of(ModelKind model, std::string_view meaning);

// Whether it holds a value against those of the nodes.
bool compares_values(std::string_view meaning);
// Whether it puts nodes in order of their values.
inline bool keeps_order(std::string_view meaning) { return meaning == "insert_sorted" || meaning == "sort"; }

}  // namespace listcheck::detail::starter
