#include "models/transition.hpp"

#include <gtest/gtest.h>

#include <set>

#include "models/trace_text.hpp"
#include "tests/helpers/operations.hpp"

namespace listcheck::detail {
namespace {

// A node is a letter, for its slot, and then its value. '|' parts the lists. Keys are the slots, and so
// are the addresses of blocks, whose values are their sizes. By ModelKind.
constexpr std::string_view kStarts[] = {"a2 b1 c2 | d0 e3 | ", "a0 b0 c0",         "a2 b1 c2 | d1 e3",
                                        "a2 b1 c4 d3",         "a2 b1 c2 | d1 e3", "a1 b1 c1"};

struct Case {
  ModelKind model;
  std::string_view step;  // where @0 is a, @1 is b, and so on
  std::string_view after;
  std::string_view answer;  // the nodes or the number that it gives, or "refused"
};

using enum ModelKind;

// clang-format off
constexpr Case kCases[] = {
    {lists, "push_front list=1 value=7",    "a2 b1 c2 | f7 d0 e3 | ", "f"},
    {lists, "push_back list=1 value=7",     "a2 b1 c2 | d0 e3 f7 | ", "f"},
    {lists, "insert_sorted list=1 value=0", "a2 b1 c2 | d0 f0 e3 | ", "f"},
    {lists, "insert_before at=@1 value=7",  "a2 f7 b1 c2 | d0 e3 | ", "f"},
    {lists, "insert_after at=@1 value=7",   "a2 b1 f7 c2 | d0 e3 | ", "f"},
    {lists, "remove node=@1",               "a2 c2 | d0 e3 | ",       "b"},
    {lists, "pop_front",                    "b1 c2 | d0 e3 | ",       "a"},
    {lists, "pop_front list=2",             "a2 b1 c2 | d0 e3 | ",    "refused"},
    {lists, "pop_back",                     "a2 b1 | d0 e3 | ",       "c"},
    {lists, "pop_back list=2",              "a2 b1 c2 | d0 e3 | ",    "refused"},
    {lists, "clear list=1",                 "a2 b1 c2 |  | ",         ""},
    {lists, "move_front node=@1 list=1",    "a2 c2 | b1 d0 e3 | ",    ""},
    {lists, "move_back node=@0 list=0",     "b1 c2 a2 | d0 e3 | ",    ""},
    {lists, "splice from=0 list=1",         " | d0 e3 a2 b1 c2 | ",   ""},
    {lists, "find value=2",                 "a2 b1 c2 | d0 e3 | ",    "a"},
    {lists, "find value=3",                 "a2 b1 c2 | d0 e3 | ",    "refused"},
    {lists, "remove_if value=2",            "b1 | d0 e3 | ",          ""},
    {lists, "move_before node=@0 at=@2",    "b1 a2 c2 | d0 e3 | ",    ""},
    {lists, "move_before node=@0 at=@4",    "b1 c2 | d0 a2 e3 | ",    ""},
    {lists, "move_after node=@0 at=@1",     "b1 a2 c2 | d0 e3 | ",    ""},
    {lists, "move_after node=@2 at=@0",     "a2 c2 b1 | d0 e3 | ",    ""},
    {lists, "swap node=@0 at=@1",           "b1 a2 c2 | d0 e3 | ",    ""},
    {lists, "swap node=@2 at=@0",           "c2 b1 a2 | d0 e3 | ",    ""},
    {lists, "swap node=@1 at=@3",           "a2 d0 c2 | b1 e3 | ",    ""},
    {lists, "splice_front from=0 list=1",   " | a2 b1 c2 d0 e3 | ",   ""},
    {lists, "splice_before from=1 at=@2",   "a2 b1 d0 e3 c2 |  | ",   ""},
    {lists, "split node=@1 list=1",         "a2 | d0 e3 b1 c2 | ",    ""},
    {lists, "swap_lists from=0 list=1",     "d0 e3 | a2 b1 c2 | ",    ""},
    {lists, "reverse",                      "c2 b1 a2 | d0 e3 | ",    ""},
    {lists, "sort",                         "b1 a2 c2 | d0 e3 | ",    ""},
    {lists, "remove_after at=@0",           "a2 c2 | d0 e3 | ",       "b"},
    {lists, "remove_after at=@2",           "a2 b1 c2 | d0 e3 | ",    "refused"},
    {lists, "set_value node=@1 value=7",    "a2 b7 c2 | d0 e3 | ",    ""},
    {lists, "iterate",                      "a2 b1 c2 | d0 e3 | ",    "abc"},
    {lists, "nothing",                      "a2 b1 c2 | d0 e3 | ",    ""},

    {pool,  "alloc",                        "a0 b0 c0 d0",            "d"},
    {pool,  "free node=@1",                 "a0 c0",                  "b"},
    {pool,  "iterate",                      "a0 b0 c0",               "abc"},
    {pool,  "nothing",                      "a0 b0 c0",               ""},

    {map,   "insert key=5 value=7",         "a2 b1 c2 | d1 e3 f7",    "f"},
    {map,   "find key=4",                   "a2 b1 c2 | d1 e3",       "e"},
    {map,   "remove key=1",                 "a2 c2 | d1 e3",          "b"},
    {map,   "remove key=5",                 "a2 b1 c2 | d1 e3",       "refused"},
    {map,   "remove_if value=1",            "a2 c2 | e3",             ""},
    {map,   "clear",                        " | ",                    ""},
    {map,   "destroy key=3",                "a2 b1 c2 | e3",          ""},
    {map,   "iterate",                      "a2 b1 c2 | d1 e3",       "abcde"},
    {map,   "nothing",                      "a2 b1 c2 | d1 e3",       ""},

    {sequence,  "push_front value=7",           "e7 a2 b1 c4 d3",      ""},
    {sequence,  "push_back value=7",            "a2 b1 c4 d3 e7",      ""},
    {sequence,  "insert_sorted value=3",        "a2 b1 e3 c4 d3",      ""},
    {sequence,  "insert_at position=1 value=7", "a2 e7 b1 c4 d3",      ""},
    {sequence,  "pop_front",                    "b1 c4 d3",            "2"},
    {sequence,  "pop_back",                     "a2 b1 c4",            "3"},
    {sequence,  "pop_least",                    "a2 c4 d3",            "1"},
    {sequence,  "pop_greatest",                 "a2 b1 d3",            "4"},
    {sequence,  "peek_least",                   "a2 b1 c4 d3",         "1"},
    {sequence,  "peek_greatest",                "a2 b1 c4 d3",         "4"},
    {sequence,  "remove_at position=2",         "a2 b1 d3",            "4"},
    {sequence,  "get position=3",               "a2 b1 c4 d3",         "3"},
    {sequence,  "set_at position=1 value=7",    "a2 b7 c4 d3",         ""},
    {sequence,  "find value=4",                 "a2 b1 c4 d3",         "2"},
    {sequence,  "find value=7",                 "a2 b1 c4 d3",         "refused"},
    {sequence,  "remove_if value=4",            "a2 b1 d3",            ""},
    {sequence,  "clear",                        "",                    ""},
    {sequence,  "reverse",                      "d3 c4 b1 a2",         ""},
    {sequence,  "sort",                         "b1 a2 d3 c4",         ""},
    {sequence,  "nothing",                      "a2 b1 c4 d3",         ""},

    {table,     "insert key=5 value=7",         "a2 b1 c2 | d1 e3 f7", ""},
    {table,     "find key=4",                   "a2 b1 c2 | d1 e3",    "3"},
    {table,     "find key=5",                   "a2 b1 c2 | d1 e3",    "refused"},
    {table,     "remove key=1",                 "a2 c2 | d1 e3",       "1"},
    {table,     "clear",                        " | ",                 ""},
    {table,     "nothing",                      "a2 b1 c2 | d1 e3",    ""},

    {allocator, "alloc size=7",                 "a1 b1 c1 d7",         "d"},
    {allocator, "free node=@1",                 "a1 c1",               ""},
    {allocator, "resize node=@1 size=7",        "a1 c1 b7",            "b"},
    {allocator, "clear",                        "",                    ""},
    {allocator, "nothing",                      "a1 b1 c1",            ""},
};
// clang-format on

char letter_of(Slot slot) { return static_cast<char>('a' + slot); }

// Runs one step on the start of its model.
class OneStep {
 public:
  explicit OneStep(const Case& given)
      : start_(kStarts[static_cast<std::size_t>(given.model)]),
        subject_(
            with_every_operation({.model = given.model,
                                  .capacity = 8,
                                  .lists = static_cast<std::uint32_t>(std::ranges::count(start_, '|') + 1),
                                  .start = Start::adopt})),
        model_(subject_),
        step_(parse_trace(given.step, "case", subject_).at(0)) {
    std::uint32_t list = 0;
    for (std::size_t at = 0; at < start_.size(); ++at) {
      if (start_[at] == '|') ++list;
      if (!std::islower(start_[at])) continue;
      const auto slot = static_cast<Slot>(start_[at] - 'a');
      model_.adopt(list, slot, {static_cast<Word>(start_[at + 1] - '0'), slot});
    }
  }

  const Operation& operation() const { return subject_.operations[step_.operation]; }

  std::string answer() {
    Transition transition(subject_, model_);
    Request request;
    Skip skip = NodeNames().settle(step_, 0, operation(), operation().tolerates, model_, request);
    if (operation().takes(Variable::key)) request[Variable::list] = request.key() / 3;
    if (skip == Skip::none) skip = transition.check(operation(), request);
    if (skip != Skip::none) return std::string(explain(skip));

    Chooser plainest(model_);
    const Answer answer = transition.apply(operation(), request, plainest);
    if (answer.refused) return "refused";
    if (operation().gives == Gives::nothing) return "";
    if (operation().gives > Gives::number) return std::to_string(answer.number);
    if (operation().gives != Gives::nodes) return {letter_of(answer.node)};
    std::string visits;
    for (const Slot slot : transition.visits()) visits += letter_of(slot);
    return visits;
  }

  std::string lists() const {
    std::string text;
    for (std::uint32_t list = 0; list < subject_.lists; ++list) {
      std::vector<Slot> nodes(model_.list(list).begin(), model_.list(list).end());
      for (Slot slot = 0; subject_.model == pool && slot < subject_.capacity; ++slot) {
        if (model_.pool().is_live(slot)) nodes.push_back(slot);
      }
      if (list != 0) text += " | ";
      for (const Slot slot : nodes) {
        if (slot != nodes.front()) text += ' ';
        text += letter_of(slot) + std::to_string(model_.pool()[slot].value);
      }
    }
    return text;
  }

  std::uint32_t live() const { return model_.pool().live(); }

 private:
  std::string_view start_;
  SubjectSpec subject_;
  Model model_;
  Step step_;
};

TEST(Transition, EachOperationHasItsEffectAndItsAnswer) {
  for (const Case& each : kCases) {
    SCOPED_TRACE(each.step);
    OneStep step(each);
    EXPECT_EQ(step.answer(), each.answer);
    EXPECT_EQ(step.lists(), each.after);
    EXPECT_EQ(step.live(),
              std::ranges::count_if(each.after, [](char letter) { return std::islower(letter); }));
  }
}

TEST(Transition, EveryRowHasACase) {
  std::set<std::uint32_t> tried;
  for (const Case& each : kCases) tried.insert(OneStep(each).operation().row);
  for (std::uint32_t row = 0; row < kBuiltIns.size(); ++row)
    EXPECT_TRUE(tried.contains(row)) << kBuiltIns[row].name;
}

TEST(Transition, WhatMustDifferIsSkippedWhenItIsTheSame) {
  for (const char* step : {"splice", "splice_front", "splice_before at=@0", "split node=@0", "swap_lists"})
    EXPECT_EQ(OneStep({lists, step}).answer(), explain(Skip::same_list)) << step;
  for (const char* step : {"move_before node=@1 at=@1", "move_after node=@1 at=@1", "swap node=@1 at=@1"})
    EXPECT_EQ(OneStep({lists, step}).answer(), explain(Skip::same_node)) << step;
}

}  // namespace
}  // namespace listcheck::detail
