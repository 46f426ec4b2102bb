// From a step of a trace to an operation in the model's terms.
#pragma once

#include "models/model.hpp"
#include "models/skip.hpp"

namespace listcheck::detail {

// Nodes are slots, with kNoSlot for null. No list is kOwnList, and a map's is the key's bucket.
struct Request : Arguments {
  std::uint32_t step = 0;  // its index, which names the nodes that it makes
  Misuse misuse = Misuse::none;

  Slot slot(Variable variable) const { return static_cast<Slot>((*this)[variable]); }
  Slot slot(const Parameter& parameter) const { return slot(parameter.variable); }
};

// Remembers which node each step of a trace gave.
class NodeNames {
 public:
  // Fills in the request, but for a map's bucket. A misuse that the operation tolerates is no reason to skip.
  [[gnu::always_inline]] Skip settle(const Step& step, std::uint32_t index, const Signature& operation,
                                     Misuse tolerated, const Model& model, Request& request) {
    pass_over(index);
    copy_arguments(operation, step, request);
    request.step = index;
    request.misuse = Misuse::none;
    bool is_first = true;
    for (const Parameter& parameter : operation.live_nodes()) {
      const Skip skip = settle_node(parameter, model, request, is_first ? tolerated : Misuse::none);
      if (skip != Skip::none) return skip;
      is_first = false;
    }
    if (operation.names_node() && request.list() == kOwnList) [[unlikely]] {
      const Slot moved = request.slot(operation.nodes.front());
      request[Variable::list] = moved == kNoSlot ? 0 : model.list_of(moved);
    }
    return Skip::none;
  }

  // The same where it is known that the step is no misuse, and names at most the live node in `slot`.
  [[gnu::always_inline]] void settle_as(Slot slot, const Step& step, std::uint32_t index,
                                        const Signature& operation, const Model& model, Request& request) {
    pass_over(index);
    copy_arguments(operation, step, request);
    request.step = index;
    request.misuse = Misuse::none;
    if (!operation.names_node()) return;
    const Parameter& node = operation.nodes.front();
    request[node] = slot;
    if (node.home != kNoVariable) request[node.home] = model.list_of(slot);
  }

  // For a step that gives no node, or is not run.
  void pass_over(std::uint32_t index) {
    if (index >= room_) [[unlikely]]
      make_room(index);
    given_[index].slot = kNoSlot;
  }
  void give(std::uint32_t index, Slot slot, const Model& model) {
    given_[index] = {model.name_of(slot), slot};
  }

 private:
  struct Given {
    NodeName name = kNullNode;  // the model's, which is another for a node that was popped or found
    Slot slot = kNoSlot;
  };

  [[gnu::always_inline]] Skip settle_node(const Parameter& parameter, const Model& model, Request& request,
                                          Misuse tolerated) const {
    const Word name = request[parameter];
    const Given given = name < request.step ? given_[name] : given_otherwise(name, model);
    const bool is_null = name == kNullNode;
    if (!is_null && given.slot == kNoSlot) return is_adopted(name) ? Skip::not_adopted : Skip::no_node;
    if (!is_null && model.name_of(given.slot) != given.name) return Skip::slot_reused;
    request[parameter] = given.slot;

    const std::uint32_t own_list = is_null ? 0 : model.list_of(given.slot);
    const bool has_home = parameter.home != kNoVariable;
    if (has_home && request[parameter.home] == kOwnList) request[parameter.home] = own_list;
    const bool is_live = !is_null && model.pool().is_live(given.slot);
    if (is_live && (!has_home || request[parameter.home] == own_list)) [[likely]]
      return Skip::none;

    const auto [misuse, skip] = is_null    ? std::pair(Misuse::null, Skip::null_node)
                                : !is_live ? std::pair(Misuse::free_node, Skip::free_node)
                                           : std::pair(Misuse::wrong_list, Skip::wrong_list);
    request.misuse = misuse;
    return (tolerated | misuse) == tolerated ? Skip::none : skip;
  }
  static Given given_otherwise(Word name, const Model& model);
  void make_room(std::uint32_t index);

  std::vector<Given> given_;
  std::size_t room_ = 0;  // its size, a load nearer
};

}  // namespace listcheck::detail
