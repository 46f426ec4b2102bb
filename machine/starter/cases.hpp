// The calls on which a way to call a routine is tried: a few small states, and arguments that make a
// difference there.
#pragma once

#include "machine/starter/trials.hpp"

namespace listcheck::detail::starter {

struct Case {
  const State* state = nullptr;
  Request request;
};

class CaseMaker {
 public:
  // Both must outlive this, and this its cases.
  CaseMaker(const Context& context, const Structure& structure);

  // Only those in which the operation has something to do, since any call would pass the others.
  std::vector<Case> cases_for(std::string_view meaning);
  // The few that the cases use.
  std::span<const unsigned> lists() const { return lists_; }
  // Whether it is part of the structure, and so no argument.
  bool is_state(Address address) const { return is_state_[address]; }

 private:
  void note_state_variables(const Run& run);
  void make_small_states();
  void make_nearly_full_states();

  const Context& context_;
  const Structure& structure_;
  Trials trials_;
  Random random_{1};
  std::vector<unsigned> lists_;
  std::vector<State> states_;
  AddressSet is_state_;
};

}  // namespace listcheck::detail::starter
