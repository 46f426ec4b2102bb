#pragma once

#include <algorithm>
#include <array>

#include "props/checker.hpp"
#include "search/generate/plan.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Where in a list to pick a node: a fraction of its length in 16 bits, and then a step toward the middle.
struct Aim {
  std::uint16_t random_bits = 0;
  std::uint16_t fixed_bits = 0;
  std::int32_t inward = 0;
};

// Chooses a step's variables, looking at the model so that they apply and lean toward the edges.
class ArgumentPicker {
 public:
  ArgumentPicker(const Checker& checker, Random& random);

  void begin(const Plan& plan);
  // For a case that creeps: leaves the oldest nodes alone, and keeps new ones out of their list or buckets,
  // unless they are to join the pile.
  void work_above(std::uint32_t pile, bool adds_to_pile);

  // In both, `bits` are 56 random ones, and the pool must not be empty if the operation names a node.
  void fill(Step& step, const Operation& operation, std::uint64_t bits);
  // For a step that is not to be misuse. Gives the node that it names.
  [[gnu::always_inline]] ListedNode fill_rightly(Step& step, Action action, std::uint64_t bits) {
    ListedNode member;
    if (names_node(action)) {
      member = live_node(facts(action).model, bits);
      step.node = checker_.maker_of(member.slot);
      if (takes(action, Variable::from)) {
        step.from = kOwnList;
        step.list = list(bits >> 36);
      } else if (takes(action, Variable::list)) {
        step.list = kOwnList;
      }
      if (takes(action, Variable::value)) step.value = fresh_value();
    } else if (allocates(action) && action != Action::map_insert) {
      if (takes(action, Variable::list)) {
        step.list = list(bits);
        step.value = fresh_value();
      }
    } else {
      fill_lookup(step, action, bits);
    }
    return member;
  }

  // Whether fill may do more than fill_rightly: at all, and with these bits.
  bool has_extras() const { return has_extras_; }
  bool tries_misuse(const Operation& operation, std::uint64_t bits) const {
    return (bits >> 52 & 0xF) == 0 && misuses_ && operation.tolerates != Misuse::none;
  }

 private:
  static std::uint32_t scaled(std::uint64_t bits, std::uint32_t bound) {
    return static_cast<std::uint32_t>((bits & 0xFFFF) * bound >> 16);
  }

  std::uint16_t list(std::uint64_t bits) const {
    const std::uint32_t list = first_list_ + scaled(bits, list_span_) * list_gap_;
    return static_cast<std::uint16_t>(list < list_count_ ? list : list - list_count_);
  }

  // Uses 35 bits.
  [[gnu::always_inline]] ListedNode live_node(ModelKind model, std::uint64_t bits) const {
    const Pool& pool = model_.pool();
    const std::uint32_t pile = std::min(pile_, pool.live() - 1);
    const std::uint32_t any = pile + scaled(bits, pool.live() - pile);
    const Aim aim = aims_[bits >> 32 & 7];
    if (model == ModelKind::pool) {
      const bool is_at_end = aim.random_bits == 0 && aim.inward == 0;
      return {pool.live_node(is_at_end ? scaled(aim.fixed_bits, pool.live()) : any)};
    }
    const std::uint32_t list = model_.list_of(pool.live_node(any));
    const Sequence& members = model_.list(list);
    const std::uint32_t place =
        scaled((bits >> 16 & aim.random_bits) | aim.fixed_bits, members.size()) + aim.inward;
    return {members.pick(place < members.size() ? place : 0), list};
  }
  Slot any_live_node(std::uint64_t bits) const { return live_node(description_.model, bits).slot; }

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
  std::uint32_t list_count_;
  bool has_extras_;

  Plan plan_;
  bool misuses_ = false;
  std::array<Aim, 8> aims_{};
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
