#pragma once

#include "props/interrupt/handler_calls.hpp"
#include "props/walk.hpp"

namespace listcheck::detail {

// A call that has run, and what it said.
struct Racer {
  const Invocation* made = nullptr;
  Outcome outcome;
  bool answer_is_lost = false;
};

// Says whether a subject's state and answers are what some calls, made one after the other, may give.
// As everywhere, the subject has its choices, such as which free node to take.
class OrderJudge {
 public:
  explicit OrderJudge(Subject& subject);

  // Takes over what was learnt after init.
  void learn(const Reference& learnt);

  // The first thing that does not fit that order, or nothing.
  std::string misfit(const Model& before, std::span<const Racer> order);
  // After a fit. Where nothing shows the free nodes, it allocates them all to see that none is lost or
  // doubled.
  std::string misfit_of_free_nodes();

 private:
  class Choices;

  std::string misfit_of_call(Model& model, std::span<const Racer> order, Choices& choices);
  std::string misfit_of_answer(const Racer& racer, Answer answer) const;
  std::string misfit_of_state(const Model& model);
  std::vector<Slot> possible_new_nodes(const Pool& pool, std::span<const Racer> order);
  const Operation& operation_of(const Racer& racer) const {
    return spec_.operations[racer.made->call.operation];
  }

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference reference_;
  Findings findings_;
  Walk walk_;
  ChainReader chains_;
};

}  // namespace listcheck::detail
