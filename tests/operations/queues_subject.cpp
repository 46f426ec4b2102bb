// A C queue with an operation of each kind, and the mistakes that its adapter's writer could make.
#include <csignal>
#include <cstdlib>
#include <listcheck/listcheck.hpp>
#include <stdexcept>

#include "fault.h"

extern "C" {
#include "queue.h"
}

namespace {

struct QueueMembers {
  static constexpr listcheck::Shape shape{.capacity = 4, .lists = 2, .caller_nodes = true};

  void init() { std::fill(std::begin(queues), std::end(queues), queue{}); }
  job* handle(int index) { return &jobs[index]; }

  void push_back(int list, int value, job* node) {
    node->id = static_cast<std::uint8_t>(value);
    queue_push(&queues[list], node);
  }
  job* pop_front(int list) { return queue_pop(&queues[list]); }

  job* head(int list) const { return queues[list].first; }
  job* tail(int list) const { return queues[list].last; }
  job* next(job* node) const { return node->next; }
  std::uint8_t value(job* node) const { return node->id; }

  queue queues[2];
  job jobs[4];
};

// clang-format off
struct Queues : QueueMembers {
  static void listcheck_operations(listcheck::Operations<Queues>& ops) {
    ops.add("flip", listcheck::does::reverse, [](Queues& q, int list) { queue_flip(&q.queues[list]); });

    ops.add("turn", listcheck::takes(listcheck::a_list, listcheck::a_number("by", 0, 9)),
            [](Queues& q, int list, int by) { queue_turn(&q.queues[list], by); },
            [](listcheck::Lists& model, int list, int by) {
              auto& nodes = model[list];
              if (!nodes.empty()) std::rotate(nodes.begin(), nodes.begin() + by % nodes.size(), nodes.end());
            });
  }
};
// clang-format on

using listcheck::a_list, listcheck::a_number, listcheck::Lists, listcheck::takes;

// Only with two nodes in the list, so that a search has come some way by then.
void go_wrong(Lists& model, int list) {
  if (model[list].size() < 2) return;
  if (fault_is("throws")) throw std::runtime_error("out of luck");
  if (fault_is("throws-a-number")) throw 7;
  if (fault_is("crashes")) std::raise(SIGSEGV);
  if (fault_is("exits")) std::exit(0);
  while (fault_is("hangs")) continue;
  if (fault_is("shares-a-node")) model[1 - list].push_back(model[list].front());
  if (fault_is("repeats-a-node")) model[list].back() = model[list].front();
  if (fault_is("adds-null")) model[list].emplace_back();
  if (fault_is("names-no-list")) model[2].clear();
}

struct Mistaken : QueueMembers {
  static void listcheck_operations(listcheck::Operations<Mistaken>& ops) {
    const auto rest = [](Mistaken&, auto...) {};
    ops.add("idle", takes(a_list), rest, go_wrong).when([](const Lists& model, int list) {
      if (fault_is("throws-in-when") && model[list].size() == 2) throw std::runtime_error("out of luck");
      return true;
    });

    constexpr auto nothing = listcheck::does::nothing;
    if (fault_is("empty-range")) ops.add("wait", nothing, takes(a_number("by", 3, 2)), rest);
    if (fault_is("built-in-variable")) ops.add("wait", nothing, takes(a_number("value", 0, 2)), rest);
    if (fault_is("spaced-variable")) ops.add("wait", nothing, takes(a_number("how long", 0, 2)), rest);
    if (fault_is("one-name-for-two")) ops.add("wait", nothing, takes(a_list, a_list), rest);
    if (fault_is("no-first-list")) ops.add("wait", nothing, takes(listcheck::another_list), rest);
    if (fault_is("spaced-name")) ops.add("wait here", nothing, rest);
    if (fault_is("reserved-name")) ops.add("repeat", nothing, rest);
    if (fault_is("added-twice")) ops.add("idle", nothing, rest);
    if (fault_is("no-node-to-misuse")) ops.add("wait", nothing, rest).tolerates(listcheck::Misuse::null);
  }
};

}  // namespace

LISTCHECK_SUBJECT(Queues, "queues");
LISTCHECK_SUBJECT(Mistaken, "mistaken");
