#pragma once

#include "models/transition.hpp"

namespace listcheck::detail {

// Runs a user's effect on copies of the lists that it asks for, and then carries the result over to the
// model. The effect runs before the call, so that a mistake in it is never laid to the subject.
class Draft {
 public:
  Draft(const SubjectSpec& subject, Model& model);

  // Both throw InputError where the user's code is at fault. run_effect says whether the pool has room for
  // the nodes that the effect made.
  bool admits(const Operation& operation, const Request& request);
  bool run_effect(const Operation& operation, const Request& request);

  // After run_effect and the call.
  Answer commit(const Operation& operation, const Request& request, Chooser& chooser,
                std::vector<Slot>& visits);

 private:
  friend class listcheck::Lists;
  friend Lists::Node node_argument(Lists& model, Word slot);
  friend Lists::Node new_node_argument(Lists& model, Word slot, Word value);
  friend void copy_contents(const Lists& model, Entries& entries);
  friend void assign_contents(Lists& model, const Values& values);
  friend void assign_contents(Lists& model, const Entries& entries);
  using Node = Lists::Node;

  // A node's identity is its slot plus one. Until the call shows its slot, a new one counts from here: a
  // number that the user's state is not likely to hold for any other reason.
  static constexpr Word kFirstNewIdentity = 0x6E65774E6F640000;

  static Draft& of(const Lists& model) { return model.draft_; }
  static bool is_unplaced(Node node) { return node.identity_ >= kFirstNewIdentity; }
  Slot slot_of(Node node) const;
  Node node_in(Slot slot) const;
  Node make(Word value);
  Lists::Nodes& list(int index);
  int list_of(Node node);

  void begin();
  void check_lists(const Operation& operation, const Request& request);
  void release_dropped();
  bool take_new(const Operation& operation, const Request& request, Chooser& chooser, std::uint32_t list);
  void commit_list(std::uint32_t list);

  const SubjectSpec& subject_;
  Model& model_;
  Lists view_{*this};

  std::vector<Lists::Nodes> lists_;
  std::vector<bool> is_copied_;
  std::vector<std::uint32_t> copied_;
  std::vector<Word> state_;
  OwnAnswer answer_;
  std::vector<Slot> made_;  // by new identity: its slot, once that is known

  std::vector<bool> is_kept_;  // by slot, and then by new identity
  std::vector<Slot> dropped_, taken_, slots_;
  std::uint32_t added_ = 0;
};

}  // namespace listcheck::detail
