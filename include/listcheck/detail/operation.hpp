#pragma once

#include <functional>
#include <listcheck/detail/parameter.hpp>
#include <listcheck/lists.hpp>
#include <listcheck/shape.hpp>
#include <span>
#include <string>
#include <vector>

namespace listcheck::detail {

// What an operation does to the number of live nodes, which is how searches steer.
enum class Growth : std::uint32_t { allocates, frees_one, frees_many, rearranges, looks, unknown };

// What its answer may hold, besides whether it failed.
enum class Gives : std::uint32_t {
  nothing,
  node,       // the one that it made, popped or found
  same_node,  // the one that it was handed
  nodes,      // those that it visited
  number,
  value,
  position,
};

// What a user's effect returned.
struct OwnAnswer {
  std::vector<Lists::Node> nodes;
  Word number = 0;
};

// A user's code on the model. Its arguments have slots for nodes.
using OwnEffect = std::function<OwnAnswer(Lists&, const Arguments&)>;
using OwnCondition = std::function<bool(Lists&, const Arguments&)>;

// Those arguments as the user's code gets them. A new node's slot is kNoSlot unless the caller supplies it.
Lists::Node node_argument(Lists& model, Word slot);
Lists::Node new_node_argument(Lists& model, Word slot, Word value);
// A sequence or a table as the user's code gets it, and back.
void copy_contents(const Lists& model, Values& values);
void copy_contents(const Lists& model, Entries& entries);
void assign_contents(Lists& model, const Values& values);
void assign_contents(Lists& model, const Entries& entries);

inline constexpr std::uint32_t kOwnRow = 0xFFFFFFFF;

// All that follows from an operation's meaning and parameters. For a built-in one it can be a constant.
struct Signature {
  std::uint32_t row = kOwnRow;  // of the built-in operations, unless it has an effect
  Growth growth = Growth::unknown;
  Gives gives = Gives::nothing;

  // models/signature.hpp derives these from the parameters.
  std::uint32_t live_node_count = 0;
  EnumSet<Variable> variables;
  EnumSet<ParameterKind> kinds;
  bool has_partners = false;  // some arguments must differ, or be in order
  bool compares_values = false;
  bool has_offsets = false;  // a call's numbers are not simply the step's
  Arguments omitted;         // what a step holds where a trace says nothing
  ParameterList nodes;       // the live ones, and then the new ones
  ParameterList plain;       // all but the live nodes and their homes

  ParameterList parameters;

  // Those that a step names. Misuse is tried on the first.
  std::span<const Parameter> live_nodes() const { return {nodes.data(), live_node_count}; }
  std::span<const Parameter> new_nodes() const { return {nodes.data() + live_node_count, nodes.end()}; }
  constexpr bool takes(Variable variable) const { return variables.has(variable); }
  bool takes(ParameterKind kind) const { return kinds.has(kind); }
  bool gives_number() const { return gives >= Gives::number; }
  bool names_node() const { return live_node_count != 0; }
  bool allocates() const { return growth == Growth::allocates; }
  bool frees() const { return growth == Growth::frees_one || growth == Growth::frees_many; }
  // Whether later steps can name a node by a step of this operation.
  bool can_be_named() const { return gives == Gives::node || row == kOwnRow; }
};

// Something that a subject can be asked to do. models/operations.hpp makes these.
struct Operation : Signature {
  std::string name;  // as traces spell it
  OwnEffect effect;
  OwnCondition precondition;
  std::string origin;  // the file and line at which an adapter added it

  bool has_result = false;    // Outcome::result means something
  bool has_failed = false;    // Outcome::failed means something
  bool has_requires = false;  // Subject::admits is asked
  bool is_left_out = false;   // of this run: no search chooses it, and its steps are skipped
  Misuse tolerates = Misuse::none;

  bool survives(Misuse misuse) const {
    return (static_cast<unsigned>(tolerates) & static_cast<unsigned>(misuse)) != 0;
  }
};

}  // namespace listcheck::detail
