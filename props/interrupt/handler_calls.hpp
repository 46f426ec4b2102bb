#pragma once

#include "models/transition.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// One operation, as the model and as the subject get it.
struct InvokedOperation {
  Request request;
  Call call;
};

// A call that a handler may make during another.
struct HandlerCall {
  InvokedOperation ahead;    // as it is made if it comes first
  InvokedOperation behind;   // and if it comes second
  InvokedOperation delayed;  // the interrupted call, if that comes second
};

// Chooses a handler's calls. A program cannot know when its interrupt comes, so it may only make a call that
// is in order both before and after the interrupted one, and that leaves that one in order too.
//
// The choice depends on the state and the interrupted call alone, so that a failure replays.
class HandlerCalls {
 public:
  HandlerCalls(Subject& subject, const NodeIndex& nodes, std::span<const std::uint32_t> operations);

  // The models are from either side of the call, and `answer` is the node that it made, popped or found.
  const std::vector<HandlerCall>& during(const InvokedOperation& interrupted, Slot answer,
                                         const Model& before, const Model& after);

 private:
  const Operation& interrupted_operation() const { return spec_.operations[interrupted_.call.operation]; }
  void choose_lists();
  void choose_nodes(Slot answer);
  void choose_nodes_of(std::uint32_t list, Slot answer);
  void choose_keys();
  std::vector<Word> arguments_for(const Operation& operation, const Parameter& parameter) const;
  void vary(std::uint32_t operation, Request request, std::size_t parameter);
  bool may_name(Slot slot, const Operation& operation) const;
  Slot node_to_supply() const;
  bool applies(const Operation& operation, Request request, const Model& model);
  void offer(std::uint32_t operation, Request request);
  InvokedOperation made_in(const Model& model, std::uint32_t operation, const Request& request) const;

  Subject& subject_;
  const SubjectSpec& spec_;
  const NodeIndex& index_;
  std::span<const std::uint32_t> operations_;

  InvokedOperation interrupted_;
  const Model* before_ = nullptr;
  const Model* after_ = nullptr;
  Model trial_;
  Transition transition_;
  std::vector<std::uint32_t> lists_;
  std::vector<Slot> nodes_;
  std::vector<Word> keys_;
  std::vector<HandlerCall> calls_;
};

}  // namespace listcheck::detail
