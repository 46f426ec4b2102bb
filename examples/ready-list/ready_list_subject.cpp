#include <listcheck/listcheck.hpp>

extern "C" {
#include "ready_list.h"
}

namespace {

using listcheck::a_list, listcheck::a_new_node, listcheck::a_node, listcheck::Lists, listcheck::takes;
using Node = Lists::Node;

constexpr int kPriorities = 2;

// The model's own cursors. A null node stands for the header.
struct Cursors {
  Node of[kPriorities];
};

void insert_before_cursor(Lists& model, int list, Node task) {
  const Node cursor = model.state<Cursors>().of[list];
  model[list].insert(cursor ? model.find(cursor) : model[list].end(), task);
}

Node advance_cursor(Lists& model, int list) {
  Node& cursor = model.state<Cursors>().of[list];
  if (model[list].empty()) return {};
  cursor = !cursor || cursor == model[list].back() ? model[list].front() : *(model.find(cursor) + 1);
  return cursor;
}

void remove_and_step_back(Lists& model, int list, Node task) {
  Node& cursor = model.state<Cursors>().of[list];
  if (cursor == task) cursor = task == model[list].front() ? Node{} : *(model.find(task) - 1);
  model[list].erase(model.find(task));
}

template <auto kRemove>
struct Ready {
  static constexpr listcheck::Shape shape{
      .capacity = 6, .lists = kPriorities, .caller_nodes = true, .when_full = listcheck::WhenFull::grow};

  void init() {
    for (ready_list& list : lists) ready_init(&list);
  }

  turn* handle(int index) { return &tasks[index]; }
  turn* null(int list) { return &lists[list].header; }

  turn* head(int list) const { return lists[list].header.next; }
  turn* tail(int list) const { return lists[list].header.prev; }
  unsigned size(int list) const { return lists[list].count; }
  turn* next(turn* task) const { return task->next; }
  turn* prev(turn* task) const { return task->prev; }

  static void listcheck_operations(listcheck::Operations<Ready>& ops) {
    ops.add(
        "insert_end", takes(a_list, a_new_node),
        [](Ready& r, int list, turn* task) { ready_insert_end(&r.lists[list], task); }, insert_before_cursor);
    ops.add(
        "advance", takes(a_list), [](Ready& r, int list) { return ready_advance(&r.lists[list]); },
        advance_cursor);
    // Not does::remove, which knows nothing of the cursor.
    ops.add(
        "remove", takes(a_list, a_node),
        [](Ready& r, int list, turn* task) { kRemove(&r.lists[list], task); }, remove_and_step_back);
  }

  ready_list lists[kPriorities];
  turn tasks[shape.capacity];
};

}  // namespace

LISTCHECK_SUBJECT(Ready<ready_remove>, "ready-list", "tasks that take turns, behind a cursor");
LISTCHECK_FAULTY_SUBJECT(Ready<ready_remove_unfairly>, "ready-list/unfair",
                         "a removal moves the cursor on, not back");
