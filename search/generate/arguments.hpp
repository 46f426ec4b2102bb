#pragma once

#include <algorithm>
#include <array>

#include "props/checker.hpp"
#include "search/generate/plan.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Chooses a step's variables, looking at the model so that they apply and lean toward the edges.
class ArgumentPicker {
 public:
  ArgumentPicker(const Checker& checker, Random& random);

  void begin(const Plan& plan);
  // For a case that creeps: leaves the oldest nodes alone, and keeps new ones out of their list or buckets,
  // unless they are to join the pile.
  void work_above(std::uint32_t pile, bool adds_to_pile);

  // `bits` are 56 random ones. The pool must not be empty if the operation names a node.
  [[gnu::always_inline]] void fill(Step& step, const Operation& operation, std::uint64_t bits) {
    const Action action = operation.action;
    const VariableSet variables = facts(action).variables;
    if (names_node(action)) {
      if (operation.tolerates != Misuse::none && misuses_ && (bits >> 52 & 0xF) == 0 &&
          misuse(step, operation)) [[unlikely]]
        return;
      step.node = checker_.maker_of(live_node(bits));
      if (variables.has(Variable::from)) {
        step.from = kOwnList;
        step.list = list(bits >> 36);
      } else if (variables.has(Variable::list)) {
        step.list = kOwnList;
      }
      if (variables.has(Variable::value)) step.value = fresh_value();
    } else if (allocates(action) && action != Action::map_insert) {
      if (variables.has(Variable::list)) {
        step.list = list(bits);
        step.value = fresh_value();
      }
    } else {
      fill_lookup(step, action, bits);
    }
    if (has_extras_) fill_extras(step, action);
  }

 private:
  static std::uint32_t scaled(std::uint64_t bits, std::uint32_t bound) {
    return static_cast<std::uint32_t>((bits & 0xFFFF) * bound >> 16);
  }

  std::uint16_t list(std::uint64_t bits) const {
    const std::uint32_t list = first_list_ + scaled(bits, list_span_) * list_gap_;
    return static_cast<std::uint16_t>(list < description_.lists ? list : list - description_.lists);
  }

  // Uses 35 bits.
  [[gnu::always_inline]] Slot live_node(std::uint64_t bits) const {
    const Pool& pool = model_.pool();
    const std::uint32_t pile = std::min(pile_, pool.live() - 1);
    const Slot any = pool.live_node(pile + scaled(bits, pool.live() - pile));
    if (description_.model == ModelKind::pool) {
      const Slot choices[] = {any, pool.live_node(0), pool.live_node(pool.live() - 1), any, any};
      return choices[places_[bits >> 32 & 7]];
    }
    const Sequence& members = model_.list(model_.list_of(any));
    const std::uint32_t last = members.size() - 1;
    const std::uint32_t inward = last != 0 ? 1 : 0;
    const std::uint32_t choices[] = {scaled(bits >> 16, members.size()), 0, last, inward, last - inward};
    return members.pick(choices[places_[bits >> 32 & 7]]);
  }

  Word fresh_value() {
    const std::uint64_t bits = random_.next();
    return (bits & value_noise_) ^ values_[bits >> 60];
  }

  bool misuse(Step& step, const Operation& operation);
  void fill_lookup(Step& step, Action action, std::uint64_t bits);
  void fill_extras(Step& step, Action action);
  Word fresh_key();
  Word key_that(bool is_crowded);
  Word edge(std::uint32_t bits);
  Word near(Word number, std::uint32_t bits);

  const Checker& checker_;
  const Model& model_;
  const Description& description_;
  Random& random_;
  bool has_extras_;

  Plan plan_;
  bool misuses_ = false;
  std::array<std::uint8_t, 8> places_{};  // into live_node's choices
  std::uint32_t pile_ = 0;
  std::uint32_t pile_list_ = 0;
  bool adds_to_pile_ = false;
  std::uint32_t first_list_ = 0;
  std::uint32_t list_span_ = 1;
  std::uint32_t list_gap_ = 1;
  std::array<Word, 16> values_{};
  Word value_noise_ = 0;
  std::array<Word, 8> few_keys_{};
  Word key_ = 0;
  Word key_stride_ = 1;
  Word last_key_ = 0;
  std::uint32_t crowded_bucket_ = 0;
  std::uint32_t slot_style_ = 0;
};

}  // namespace listcheck::detail
