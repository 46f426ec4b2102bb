#pragma once

#include <memory>
#include <optional>

#include "models/chooser.hpp"
#include "models/request.hpp"

namespace listcheck::detail {

// What an operation should say.
struct Answer {
  Slot node = kNoSlot;    // the one that it made, named, popped or found
  bool refused = false;   // full, empty or not found
  bool is_open = false;   // whether that counts as failing is the routine's own business
  bool is_new = false;    // the node was allocated just now
  bool destroys = false;  // the node's object too
  Slot made = kNoSlot;    // the first node that a user's effect added
  Word number = 0;

  // What the name of its step stands for.
  Slot named() const { return made != kNoSlot ? made : node; }
};

// How many positions an operation of a sequence can be given. An insertion counts them after any drop.
inline std::uint32_t position_count(const Operation& operation, const Model& model,
                                    const SubjectSpec& subject) {
  const bool drops = model.pool().full() && subject.when_full > WhenFull::grow;
  return model.pool().live() + (operation.allocates() && !drops ? 1 : 0);
}

// The one definition of what operations do to a model. The checker, the judge of interrupts and the fuzzer's
// mutator all call it, each with a Chooser of its own.
class Transition {
 public:
  Transition(const SubjectSpec& subject, Model& model);
  ~Transition();

  // Why the operation is not to be tried, by the rules that all operations share. It also picks the nodes to
  // supply, which may show the request to be misuse.
  Skip check(const Operation& operation, Request& request) const {
    return check(operation, operation, request);
  }
  [[gnu::always_inline]] Skip check(const Signature& signature, const Operation& operation,
                                    Request& request) const {
    const bool is_plain =
        !signature.takes(ParameterKind::new_node) && !signature.takes(Variable::key) && !model_.pool().full();
    if (signature.allocates() && !is_plain) {
      if (const Skip skip = check_insertion(operation, request); skip != Skip::none) return skip;
    }
    if (signature.takes(ParameterKind::position)) return check_positions(operation, request);
    return signature.has_partners ? check_partners(operation, request) : Skip::none;
  }

  // The same by the user's own precondition and effect, which this works out for `apply` to carry out. Throws
  // InputError where those are at fault.
  Skip prepare(const Operation& operation, const Request& request) {
    return operation.precondition || operation.effect ? prepare_own(operation, request) : Skip::none;
  }

  // After both. The model then has the changes of this operation alone.
  Answer apply(const Operation& operation, const Request& request, Chooser& chooser);
  // The same inline, from effects.hpp. `tell` hears of the changes, where an operation makes or frees one
  // node and drops none.
  template <class Choices, class Listener>
  Answer apply(const Signature& signature, const Operation& operation, const Request& request,
               Choices& chooser, Listener tell);

  // The answer of the last operation, where that Gives::nodes.
  std::span<const Slot> visits() const { return visits_; }

 private:
  template <class Choices, class Listener>
  class Effects;

  Skip check_insertion(const Operation& operation, Request& request) const;
  Skip supply_nodes(const Operation& operation, Request& request) const;
  Skip check_partners(const Operation& operation, const Request& request) const;
  Skip check_positions(const Operation& operation, const Request& request) const;
  Skip prepare_own(const Operation& operation, const Request& request);
  Answer commit_own(const Operation& operation, const Request& request, Chooser& chooser);

  const SubjectSpec& subject_;
  Model& model_;
  std::vector<Slot> visits_, scratch_;
  std::unique_ptr<Draft> draft_;
};

}  // namespace listcheck::detail
