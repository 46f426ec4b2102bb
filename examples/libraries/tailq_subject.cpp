// BSD's TAILQ, with entries on the heap: AddressSanitizer then sees a walk that touches a freed one.
#include <bsd/sys/queue.h>

#include <algorithm>
#include <listcheck/listcheck.hpp>
#include <vector>

namespace {

using namespace listcheck;
using Node = Lists::Node;

struct Entry {
  int value;
  TAILQ_ENTRY(Entry) link;
};
TAILQ_HEAD(Queue, Entry);

// A walk answers with the entries that it visited, and removes those with a value.
struct Walk {
  void visit(Entry* entry) {
    visited.push_back(entry);
    if (entry->value != doomed) return;
    TAILQ_REMOVE(queue, entry, link);
    delete entry;
  }

  Queue* queue;
  int doomed;
  std::vector<Entry*> visited = {};
};

// The same on the model.
Lists::Nodes walk_over(Lists::Nodes& nodes, Lists::Nodes visited, std::uint64_t doomed) {
  for (const Node node : visited) {
    if (node.value == doomed) std::erase(nodes, node);
  }
  return visited;
}

struct Tailq {
  static constexpr Shape shape{.capacity = 16, .lists = 2, .value_bits = 3, .when_full = WhenFull::grow};

  Tailq() {
    for (Queue& queue : queues) TAILQ_INIT(&queue);
  }
  ~Tailq() {
    for (Queue& queue : queues) delete_entries(queue);
  }

  Entry* head(int list) { return TAILQ_FIRST(&queues[list]); }
  Entry* tail(int list) { return TAILQ_LAST(&queues[list], Queue); }
  Entry* next(Entry* node) const { return TAILQ_NEXT(node, link); }
  Entry* prev(Entry* node) const { return TAILQ_PREV(node, Queue, link); }
  int value(Entry* node) const { return node->value; }

  static void listcheck_operations(Operations<Tailq>& ops) {
    ops.add("TAILQ_INSERT_HEAD", does::push_front, [](Tailq& s, int list, int value) {
      auto* entry = new Entry{value};
      TAILQ_INSERT_HEAD(&s.queues[list], entry, link);
      return entry;
    });
    ops.add("TAILQ_INSERT_TAIL", does::push_back, [](Tailq& s, int list, int value) {
      auto* entry = new Entry{value};
      TAILQ_INSERT_TAIL(&s.queues[list], entry, link);
      return entry;
    });
    ops.add("TAILQ_INSERT_BEFORE", does::insert_before, [](Tailq&, int, Entry* at, int value) {
      auto* entry = new Entry{value};
      TAILQ_INSERT_BEFORE(at, entry, link);
      return entry;
    });
    ops.add("TAILQ_INSERT_AFTER", does::insert_after, [](Tailq& s, int list, Entry* at, int value) {
      auto* entry = new Entry{value};
      TAILQ_INSERT_AFTER(&s.queues[list], at, entry, link);
      return entry;
    });
    ops.add("TAILQ_REMOVE", does::remove, [](Tailq& s, int list, Entry* entry) {
      TAILQ_REMOVE(&s.queues[list], entry, link);
      delete entry;
    });
    ops.add("TAILQ_INIT", does::clear, [](Tailq& s, int list) {
      delete_entries(s.queues[list]);
      TAILQ_INIT(&s.queues[list]);
    });
    ops.add("TAILQ_CONCAT", does::splice,
            [](Tailq& s, int from, int list) { TAILQ_CONCAT(&s.queues[list], &s.queues[from], link); });
    ops.add("TAILQ_SWAP", does::swap_lists,
            [](Tailq& s, int from, int list) { TAILQ_SWAP(&s.queues[list], &s.queues[from], Entry, link); });
    add_walks(ops);
  }

  static void add_walks(Operations<Tailq>& ops) {
    ops.add(
        "TAILQ_FOREACH_SAFE", takes(a_list, a_value),
        [](Tailq& s, int list, int value) {
          Walk walk{&s.queues[list], value};
          Entry *entry, *ahead;
          TAILQ_FOREACH_SAFE(entry, walk.queue, link, ahead) walk.visit(entry);
          return walk.visited;
        },
        [](Lists& model, int list, int value) { return walk_over(model[list], model[list], value); });
    ops.add(
        "TAILQ_FOREACH_FROM_SAFE", takes(a_list, a_node, a_value),
        [](Tailq& s, int list, Entry* entry, int value) {
          Walk walk{&s.queues[list], value};
          Entry* ahead;
          TAILQ_FOREACH_FROM_SAFE(entry, walk.queue, link, ahead) walk.visit(entry);
          return walk.visited;
        },
        [](Lists& model, int list, Node node, int value) {
          return walk_over(model[list], {model.find(node), model[list].end()}, value);
        });
    ops.add(
        "TAILQ_FOREACH_REVERSE_SAFE", takes(a_list, a_value),
        [](Tailq& s, int list, int value) {
          Walk walk{&s.queues[list], value};
          Entry *entry, *ahead;
          TAILQ_FOREACH_REVERSE_SAFE(entry, walk.queue, Queue, link, ahead) walk.visit(entry);
          return walk.visited;
        },
        [](Lists& model, int list, int value) {
          return walk_over(model[list], {model[list].rbegin(), model[list].rend()}, value);
        });
    ops.add(
        "TAILQ_FOREACH_REVERSE_FROM_SAFE", takes(a_list, a_node, a_value),
        [](Tailq& s, int list, Entry* entry, int value) {
          Walk walk{&s.queues[list], value};
          Entry* ahead;
          TAILQ_FOREACH_REVERSE_FROM_SAFE(entry, walk.queue, Queue, link, ahead) walk.visit(entry);
          return walk.visited;
        },
        [](Lists& model, int list, Node node, int value) {
          return walk_over(model[list], {std::reverse_iterator(model.find(node) + 1), model[list].rend()},
                           value);
        });
    // The plain walk reads each link late, so it visits an entry that is added behind the current one.
    ops.add(
        "TAILQ_FOREACH", takes(a_list),
        [](Tailq& s, int list) {
          std::vector<Entry*> visited;
          Entry* entry;
          TAILQ_FOREACH(entry, &s.queues[list], link) {
            visited.push_back(entry);
            if (entry->value % 2 == 0) continue;
            auto* added = new Entry{entry->value - 1};
            TAILQ_INSERT_AFTER(&s.queues[list], entry, added, link);
          }
          return visited;
        },
        [](Lists& model, int list) {
          auto& nodes = model[list];
          for (auto at = nodes.begin(); at != nodes.end(); ++at) {
            if (at->value % 2 == 1) at = nodes.insert(at + 1, model.make(at->value - 1));
          }
          return nodes;
        });
  }

  static void delete_entries(Queue& queue) {
    Entry *entry, *ahead;
    TAILQ_FOREACH_SAFE(entry, &queue, link, ahead) delete entry;
  }

  Queue queues[shape.lists];
};

}  // namespace

LISTCHECK_SUBJECT(Tailq, "tailq", "TAILQ of libbsd's <sys/queue.h>");
