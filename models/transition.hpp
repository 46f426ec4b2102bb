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
    const bool is_plain =
        subject_.free != FreeKind::caller && !operation.takes(Variable::key) && !model_.pool().full();
    if (operation.allocates() && !is_plain) {
      if (const Skip skip = check_insertion(operation, request); skip != Skip::none) return skip;
    }
    if (operation.takes(ParameterKind::position)) return check_positions(operation, request);
    return operation.has_partners ? check_partners(operation, request) : Skip::none;
  }

  // The same by the user's own precondition and effect, which this works out for `apply` to carry out. Throws
  // InputError where those are at fault.
  Skip prepare(const Operation& operation, const Request& request) {
    return operation.precondition || operation.effect ? prepare_own(operation, request) : Skip::none;
  }

  // After both. The model then has the changes of this operation alone.
  Answer apply(const Operation& operation, const Request& request, Chooser& chooser);

  // The answer of the last operation, where that Gives::nodes.
  std::span<const Slot> visits() const { return visits_; }

 private:
  Skip check_insertion(const Operation& operation, Request& request) const;
  Skip supply_nodes(const Operation& operation, Request& request) const;
  Skip check_partners(const Operation& operation, const Request& request) const;
  Skip check_positions(const Operation& operation, const Request& request) const;
  Skip prepare_own(const Operation& operation, const Request& request);
  std::optional<Answer> make_room(const Operation& operation);

  // The words in which built_ins.inc writes effects. Places are in `list`, unless they say otherwise.
  std::uint32_t list() const { return request_->list(); }
  std::uint32_t list_count() const { return subject_.lists; }
  std::uint32_t length() const { return model_.list(list()).size(); }
  Slot node() const { return request_->slot(Variable::node); }
  Slot at() const { return request_->slot(Variable::at); }
  std::uint32_t place_of(Slot slot) const { return model_.place_of(slot); }  // in its own list
  Slot with_value() const { return model_.find_value(list(), request_->value()); }
  Slot with_key() const { return model_.find_key(list(), request_->key()); }
  std::uint32_t position() const { return static_cast<std::uint32_t>(request_->position()); }
  std::uint32_t meant(std::uint32_t position) {
    return subject_.any_order && length() != 0 ? chooser_->place_meant(position) : position;
  }
  Slot item() { return model_.list(0)[meant(position())]; }
  Slot least() const;
  Slot greatest() const;

  Answer insert_at(std::uint32_t place) { return insert_between(place, place); }
  Answer insert_anywhere() { return insert_between(0, length()); }
  Answer insert_in_order();
  Answer insert_between(std::uint32_t first, std::uint32_t last);
  Answer free_at(std::uint32_t place);  // refuses beyond the end
  Answer free_node(Slot slot);          // refuses kNoSlot
  Answer free_all(std::uint32_t first_list, std::uint32_t end_list);
  Answer free_equal(std::uint32_t first_list, std::uint32_t end_list);
  Answer move_to(std::uint32_t place);
  Answer move_rest(std::uint32_t place_in_from, std::uint32_t place);
  Answer swap_nodes();
  Answer swap_lists();
  Answer reverse();
  Answer sort();
  Answer set_value(Slot slot);
  Answer grant(Slot resized);  // kNoSlot for a new block
  Answer visit_list();
  Answer visit_all();
  static Answer found(Slot slot) { return {slot, slot == kNoSlot}; }
  static Answer any_answer() { return {.is_open = true}; }
  static Answer destroying(Answer answer) {
    answer.destroys = !answer.refused;
    return answer;
  }

  Answer giving_value(Answer answer) const {
    if (!answer.refused) answer.number = model_.pool()[answer.node].value;
    return answer;
  }
  Answer giving_position(Answer answer) const {
    if (!answer.refused) answer.number = place_of(answer.node);
    return answer;
  }

  Answer reorder(auto edit);
  void sort_by_value(std::vector<Slot>& nodes);
  bool free_where(std::uint32_t first_list, std::uint32_t end_list, auto matches);
  bool goes_before(Word value, Word other) const {
    return subject_.order == Order::ascending ? value < other : value > other;
  }

  const SubjectSpec& subject_;
  Model& model_;
  const Request* request_ = nullptr;
  Chooser* chooser_ = nullptr;
  std::vector<Slot> visits_, scratch_;
  std::unique_ptr<Draft> draft_;
};

}  // namespace listcheck::detail
