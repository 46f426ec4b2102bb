#pragma once

#include <array>
#include <listcheck/detail/vocabulary.hpp>
#include <optional>
#include <string_view>

namespace listcheck::detail {

enum class Variable : std::uint32_t { list, from, node, at, key, value };
using VariableSet = EnumSet<Variable>;

inline constexpr std::array<std::string_view, 6> kVariableNames{"list", "from", "node", "at", "key", "value"};
inline constexpr std::array<std::string_view, 3> kModelNames{"lists", "pool", "map"};

enum class Effect : std::uint32_t { allocates, frees_one, frees_many, rearranges, looks };

struct ActionFacts {
  std::string_view name;
  ModelKind model;
  Effect effect;
  VariableSet variables;  // where the caller supplies nodes, the allocating ones also get `node`
  bool gives_node;        // it can have a result
};

inline constexpr std::array<ActionFacts, kActionCount> kActions = [] {
  using enum Variable;
  using enum Effect;
  using enum ModelKind;
  return std::array<ActionFacts, kActionCount>{{
      {"push_front", lists, allocates, {list, value}, true},
      {"push_back", lists, allocates, {list, value}, true},
      {"insert_sorted", lists, allocates, {list, value}, true},
      {"insert_before", lists, allocates, {list, at, value}, true},
      {"insert_after", lists, allocates, {list, at, value}, true},
      {"remove", lists, frees_one, {list, node}, false},
      {"pop_front", lists, frees_one, {list}, true},
      {"pop_back", lists, frees_one, {list}, true},
      {"clear", lists, frees_many, {list}, false},
      {"move_front", lists, rearranges, {node, from, list}, false},
      {"move_back", lists, rearranges, {node, from, list}, false},
      {"splice", lists, rearranges, {from, list}, false},
      {"find", lists, looks, {list, value}, true},
      {"remove_if", lists, frees_many, {list, value}, false},
      {"alloc", pool, allocates, {}, true},
      {"free", pool, frees_one, {node}, false},
      {"insert", map, allocates, {key, value}, true},
      {"find", map, looks, {key}, true},
      {"remove", map, frees_one, {key}, true},
      {"remove_if", map, frees_many, {value}, false},
      {"clear", map, frees_many, {}, false},
      {"destroy", map, frees_one, {key}, false},
      {"iterate", map, looks, {}, false},
  }};
}();

constexpr const ActionFacts& facts(Action action) { return kActions[static_cast<std::size_t>(action)]; }
constexpr bool allocates(Action action) { return facts(action).effect == Effect::allocates; }
constexpr bool frees(Action action) {
  return facts(action).effect == Effect::frees_one || facts(action).effect == Effect::frees_many;
}
constexpr bool takes(Action action, Variable variable) { return facts(action).variables.has(variable); }
constexpr bool names_node(Action action) {
  return takes(action, Variable::node) || takes(action, Variable::at);
}

constexpr std::optional<Action> find_action(ModelKind model, std::string_view name) {
  for (std::size_t i = 0; i < kActionCount; ++i) {
    if (kActions[i].model == model && kActions[i].name == name) return static_cast<Action>(i);
  }
  return std::nullopt;
}

}  // namespace listcheck::detail
