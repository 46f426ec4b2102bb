#pragma once

#include "props/reference.hpp"

namespace listcheck::detail {

// A call that a handler may make during another.
struct HandlerCall {
  Call ahead;    // as it is made if it comes first
  Call behind;   // and if it comes second
  Call delayed;  // the interrupted call, if that comes second
};

Request request_of(const Call& call, const NodeIndex& nodes);

// Chooses a handler's calls. A program cannot know when its interrupt comes, so it may only make a call that
// is in order both before and after the interrupted one, and that leaves that one in order too.
//
// The choice depends on the state and the interrupted call alone, so that a failure replays.
class HandlerCalls {
 public:
  HandlerCalls(Subject& subject, const NodeIndex& nodes, std::span<const std::uint32_t> operations);

  // The models are from either side of `call`, and `answer` is the node that it made, popped or found.
  const std::vector<HandlerCall>& during(const Call& call, Slot answer, const Model& before,
                                         const Model& after);

 private:
  void choose_lists();
  void choose_nodes(Slot answer);
  void choose_nodes_of(std::uint32_t list, Slot answer);
  void choose_keys();
  void choose_values(Action action);
  void vary(Call call);
  void vary_place(Call call);
  bool may_name(Slot slot, Action action) const;
  bool supply_node(Call& call) const;
  void offer(Call call);

  Subject& subject_;
  const Description& description_;
  const NodeIndex& index_;
  std::span<const std::uint32_t> operations_;

  const Call* call_ = nullptr;
  Request request_;
  const Model* before_ = nullptr;
  const Model* after_ = nullptr;
  Model ahead_;  // after the handler's call alone
  std::vector<std::uint32_t> lists_;
  std::vector<Slot> nodes_;
  std::vector<Word> keys_, values_;
  std::vector<HandlerCall> calls_;
};

}  // namespace listcheck::detail
