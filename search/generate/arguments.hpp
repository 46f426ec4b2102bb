#pragma once

#include <algorithm>
#include <array>

#include "props/checker.hpp"
#include "search/generate/plan.hpp"
#include "search/generate/sizes.hpp"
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

  // Gives how many live nodes the case may hope for.
  std::uint32_t begin(const Plan& plan);
  // For a case that creeps: leaves the oldest nodes alone, and keeps new ones out of their list or buckets,
  // unless they are to join the pile.
  void work_above(std::uint32_t pile, bool adds_to_pile);

  // `bits` are 56 random ones. Where there is no node to name, the step names null.
  void fill(Step& step, std::uint32_t index, std::uint64_t bits);

  // Whether the step will be no misuse, and have any node that it needs.
  [[gnu::always_inline]] bool is_ordinary(const Signature& signature, std::uint32_t index,
                                          std::uint64_t bits) const {
    return !(signature.names_node() && model_.pool().live() == 0) && !is_misuse(signature, index, bits);
  }
  // Like fill, but inline and with no misuse. Gives the slot of the first node that the step names.
  [[gnu::always_inline]] Slot fill_ordinary(const Signature& signature, Step& step, std::uint32_t index,
                                            std::uint64_t bits) {
    const Operation& operation = checker_.operation(index);
    copy_arguments(signature, signature.omitted, step);
    step.operation = index;
    step.noise = spec_.takes_noise ? noise() : 0;
    Target target;
    if (signature.names_node()) {
      if (model_.pool().live() == 0) return kNoSlot;
      const ListedNode first = live_node(bits);
      step[signature.nodes.front()] = model_.name_of(target.named = first.slot);
      if (signature.has_partners) name_other_nodes(step, operation, first);
    } else if (!signature.allocates() || signature.takes(Variable::key)) {
      target = target_for(operation, bits);
    }
    for (const Parameter& parameter : signature.plain) {
      if (parameter.kind == ParameterKind::list) {
        step[parameter] = parameter.variable != signature.parameters.front().variable ? list(random_.next())
                          : target.node != kNoSlot ? model_.list_of(target.node)
                                                   : list(bits >> 36);
      } else {
        const bool is_any_value = parameter.kind == ParameterKind::value && !parameter.is_compared;
        step[parameter] = is_any_value ? fresh_value() : sought_argument(operation, parameter, target);
      }
    }
    if (signature.has_partners) part_lists(step, operation);
    return target.named;
  }

 private:
  struct ListedNode {
    Slot slot = kNoSlot;
    std::uint32_t list = 0;
  };
  // A live node whose list, key or value an operation is to meet, or only just to miss.
  struct Target {
    Slot node = kNoSlot;
    bool is_hit = false;
    bool repeats_key = false;
    Slot named = kNoSlot;  // in place of the rest, for an operation that names one
  };

  static std::uint32_t scaled(std::uint64_t bits, std::uint32_t bound) {
    return static_cast<std::uint32_t>((bits & 0xFFFF) * bound >> 16);
  }

  std::uint16_t list(std::uint64_t bits) const {
    const std::uint32_t list = first_list_ + scaled(bits, list_span_) * list_gap_;
    return static_cast<std::uint16_t>(list < list_count_ ? list : list - list_count_);
  }

  // Uses 35 bits.
  [[gnu::always_inline]] ListedNode live_node(std::uint64_t bits) const {
    const Pool& pool = model_.pool();
    const std::uint32_t pile = std::min(pile_, pool.live() - 1);
    const std::uint32_t any = pile + scaled(bits, pool.live() - pile);
    const Aim aim = aims_[bits >> 32 & 7];
    if (spec_.model == ModelKind::pool) {
      const bool is_at_end = aim.random_bits == 0 && aim.inward == 0;
      return {pool.live_node(is_at_end ? scaled(aim.fixed_bits, pool.live()) : any)};
    }
    const std::uint32_t list = model_.list_of(pool.live_node(any));
    const Sequence& members = model_.list(list);
    const std::uint32_t place =
        scaled((bits >> 16 & aim.random_bits) | aim.fixed_bits, members.size()) + aim.inward;
    return {members.pick(place < members.size() ? place : 0), list};
  }

  Word fresh_value() {
    const std::uint64_t bits = random_.next();
    return (bits & value_noise_) ^ values_[bits >> 60];
  }

  void begin_keys(const Plan& plan);
  void name_other_nodes(Step& step, const Operation& operation, ListedNode first);
  Slot node_in(std::uint32_t list, std::uint32_t first_place, Slot near_to);
  Target target_for(const Operation& operation, std::uint64_t bits) const;
  void part_lists(Step& step, const Operation& operation);
  Word sought_argument(const Operation& operation, const Parameter& parameter, Target target);
  Word sought_value(Target target);
  Word sought_key(Target target);
  Word any_number(Word most);
  Word any_position(const Operation& operation);
  Word supplied_slot();
  std::uint32_t noise();
  [[gnu::always_inline]] bool is_misuse(const Signature& signature, std::uint32_t index,
                                        std::uint64_t bits) const {
    return signature.nodes.size() != 0 && misuses_ && (bits >> 52 & 0xF) == 0 &&
           checker_.operation(index).tolerates != Misuse::none;
  }
  void misuse(Step& step, const Operation& operation);
  Word fresh_key();
  Word key_that(bool is_crowded);
  Word edge(std::uint32_t bits);
  Word near(Word number, std::uint32_t bits);

  const Checker& checker_;
  const Model& model_;
  const SubjectSpec& spec_;
  Random& random_;
  SizePicker sizes_;
  std::uint32_t list_count_;
  Arguments homes_;  // the lists that the step's nodes are in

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
