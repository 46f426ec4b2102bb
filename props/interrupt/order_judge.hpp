#pragma once

#include "props/walk.hpp"

namespace listcheck::detail {

// A call that has run, and what it said.
struct Racer {
  const Call* call = nullptr;
  Outcome outcome;
  bool answer_is_lost = false;
};

// Says whether a subject's state and answers are what some calls, made one after the other, may give.
// As everywhere, an allocation may take any free node.
class OrderJudge final : private Census {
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
  std::uint32_t live() const override { return reference_.model.pool().live(); }
  std::uint32_t length(std::uint32_t list) const override { return reference_.model.length(list); }
  bool is_live(Slot slot) const override { return reference_.model.pool().is_live(slot); }

  std::string misfit_of_allocation(const Model& before, std::span<const Racer> order);
  std::string misfit_of_answer(const Racer& racer, Answer answer) const;
  std::string misfit_of_state(const Model& model);
  std::vector<Slot> possible_new_nodes(const Pool& pool, std::span<const Racer> order);
  const Operation& operation_of(const Racer& racer) const {
    return description_.operations[racer.call->operation];
  }

  Subject& subject_;
  const Description& description_;
  Reference reference_;
  Findings findings_;
  Walk walk_;
  ChainReader chains_;
};

}  // namespace listcheck::detail
