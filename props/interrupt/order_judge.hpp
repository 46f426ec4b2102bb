#pragma once

#include "props/arena/arena_check.hpp"
#include "props/checker.hpp"
#include "props/interrupt/handler_calls.hpp"
#include "props/values/contents.hpp"
#include "props/walk.hpp"

namespace listcheck::detail {

// A call that has run, and what it said.
struct Racer {
  const InvokedOperation* made = nullptr;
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
  // After a fit, makes more calls to bring out what no field shows. They change the subject.
  std::string misfit_of_later_calls();
  // What a sequence or a table shows that the model does not hold, or nothing.
  std::string misfit_of_contents(const Model& model);

 private:
  class Choices;

  std::string misfit_from(const Model& before, std::span<const Racer> order);
  std::string misfit_of_call(Model& model, std::span<const Racer> order, Choices& choices);
  std::string misfit_of_answer(const Racer& racer, Answer answer) const;
  std::string misfit_of_state(const Model& model);
  std::string misfit_of_free_nodes();
  std::string misfit_of_audit();
  std::string first_finding() const {
    return findings_.list().empty() ? "" : findings_.list().front().message;
  }
  Word kept_bytes(const Model& model, Slot slot) const;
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
  ContentsCheck contents_;
  std::optional<ArenaCheck> arena_;
  std::optional<Checker> auditor_;  // for a model without nodes
  const Model* before_ = nullptr;   // both calls
  std::vector<Word> keys_;          // that they were given
};

}  // namespace listcheck::detail
