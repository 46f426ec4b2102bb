// liburcu's cds_list, a ring through a header as in Linux. One thread runs, so no memory ordering is checked.
#define URCU_INLINE_SMALL_FUNCTIONS  // or rculist.h needs the library
#include <urcu/list.h>
#include <urcu/rculist.h>

#include <listcheck/listcheck.hpp>
#include <vector>

namespace {

using namespace listcheck;
using Node = Lists::Node;
using Link = cds_list_head;

struct Item {
  int value;
  Link link;
};

Item* item_of(Link* link) { return cds_list_entry(link, Item, link); }

Link* filled(Link* link, int value) {
  item_of(link)->value = value;
  return link;
}

// A walk answers with the nodes that it visited, and removes those with a value.
struct Walk {
  void visit(Link* link) {
    visited.push_back(link);
    if (item_of(link)->value != doomed) return;
    cds_list_del(link);
    *link = {};  // as good as freed
  }

  int doomed;
  std::vector<Link*> visited = {};
};

// The same on the model.
Lists::Nodes walk_over(Lists::Nodes& nodes, Lists::Nodes visited, std::uint64_t doomed) {
  for (const Node node : visited) {
    if (node.value == doomed) std::erase(nodes, node);
  }
  return visited;
}

struct Urcu {
  static constexpr Shape shape{
      .capacity = 16, .lists = 2, .value_bits = 3, .caller_nodes = true, .when_full = WhenFull::grow};

  Urcu() {
    for (Link& header : headers) CDS_INIT_LIST_HEAD(&header);
  }

  Link* handle(int index) { return &items[index].link; }
  Link* null(int list) { return &headers[list]; }

  Link* head(int list) const { return headers[list].next; }
  Link* tail(int list) const { return headers[list].prev; }
  Link* next(Link* node) const { return node->next; }
  Link* prev(Link* node) const { return node->prev; }
  int value(Link* node) const { return item_of(node)->value; }

  static void listcheck_operations(Operations<Urcu>& ops) {
    add_insertions(ops);
    add_removals(ops);
    add_walks(ops);
    ops.add("cds_list_move", does::move_front,
            [](Urcu& s, Link* node, int, int list) { cds_list_move(node, &s.headers[list]); });
    ops.add("cds_list_splice", does::splice_front, [](Urcu& s, int from, int list) {
      cds_list_splice(&s.headers[from], &s.headers[list]);
      CDS_INIT_LIST_HEAD(&s.headers[from]);  // which the function leaves to its caller
    });
  }

  static void add_insertions(Operations<Urcu>& ops) {
    // Each adds beside a header or a node alike.
    const auto beside_header = [](auto add) {
      return [add](Urcu& s, int list, int value, Link* node) { add(filled(node, value), &s.headers[list]); };
    };
    const auto beside_node = [](auto add) {
      return [add](Urcu&, int, Link* at, int value, Link* node) { add(filled(node, value), at); };
    };
    ops.add("cds_list_add", does::push_front, beside_header(cds_list_add));
    ops.add("cds_list_add_rcu", does::push_front, beside_header(cds_list_add_rcu));
    ops.add("cds_list_add_tail", does::push_back, beside_header(cds_list_add_tail));
    ops.add("cds_list_add_tail_rcu", does::push_back, beside_header(cds_list_add_tail_rcu));
    ops.add("cds_list_add(node)", does::insert_after, beside_node(cds_list_add));
    ops.add("cds_list_add_tail(node)", does::insert_before, beside_node(cds_list_add_tail));

    const auto add_replacement = [&](const char* name, auto replace) {
      ops.add(
          name, takes(a_node, a_value, a_new_node),
          [replace](Urcu&, Link* old, int value, Link* node) { replace(old, filled(node, value)); },
          [](Lists& model, Node old, int, Node node) { *model.find(old) = node; });
    };
    add_replacement("cds_list_replace", cds_list_replace);
    add_replacement("cds_list_replace_rcu", cds_list_replace_rcu);
    // This one must also leave the old node as an empty ring.
    ops.add(
        "cds_list_replace_init", takes(a_node, a_value, a_new_node),
        [](Urcu&, Link* old, int value, Link* node) {
          cds_list_replace_init(old, filled(node, value));
          return is_alone(old);
        },
        [](Lists& model, Node old, int, Node node) {
          *model.find(old) = node;
          return true;
        });
  }

  static void add_removals(Operations<Urcu>& ops) {
    ops.add("cds_list_del", does::remove, [](Urcu&, int, Link* node) { cds_list_del(node); });
    // A bool says whether it succeeded: these two promise something of the node's own links.
    ops.add("cds_list_del_init", does::remove, [](Urcu&, int, Link* node) {
      cds_list_del_init(node);
      return is_alone(node);
    });
    ops.add("cds_list_del_rcu", does::remove, [](Urcu&, int, Link* node) {
      const Link* readers_next = node->next;
      cds_list_del_rcu(node);
      return node->next == readers_next;
    });
    ops.add(
        "__cds_list_del", takes(a_list, a_range),
        [](Urcu&, int, Link* first, Link* last) { __cds_list_del(first->prev, last->next); },
        [](Lists& model, int list, Node first, Node last) {
          model[list].erase(model.find(first), model.find(last) + 1);
        });
    ops.add("CDS_INIT_LIST_HEAD", does::clear,
            [](Urcu& s, int list) { CDS_INIT_LIST_HEAD(&s.headers[list]); });
  }

  static void add_walks(Operations<Urcu>& ops) {
    const auto forward = [](Lists& model, int list, int value) {
      return walk_over(model[list], model[list], value);
    };
    ops.add(
        "cds_list_for_each_safe", takes(a_list, a_value),
        [](Urcu& s, int list, int value) {
          Walk walk{value};
          Link *link, *ahead;
          cds_list_for_each_safe(link, ahead, &s.headers[list]) walk.visit(link);
          return walk.visited;
        },
        forward);
    ops.add(
        "cds_list_for_each_prev_safe", takes(a_list, a_value),
        [](Urcu& s, int list, int value) {
          Walk walk{value};
          Link *link, *ahead;
          cds_list_for_each_prev_safe(link, ahead, &s.headers[list]) walk.visit(link);
          return walk.visited;
        },
        [](Lists& model, int list, int value) {
          return walk_over(model[list], {model[list].rbegin(), model[list].rend()}, value);
        });
    ops.add(
        "cds_list_for_each_entry_safe", takes(a_list, a_value),
        [](Urcu& s, int list, int value) {
          Walk walk{value};
          Item *item, *ahead;
          cds_list_for_each_entry_safe(item, ahead, &s.headers[list], link) walk.visit(&item->link);
          return walk.visited;
        },
        forward);
    ops.add(
        "cds_list_for_each_entry_safe_from", takes(a_list, a_node, a_value),
        [](Urcu& s, int list, Link* node, int value) {
          Walk walk{value};
          Item *item = item_of(node), *ahead;
          cds_list_for_each_entry_safe_from(item, ahead, &s.headers[list], link) walk.visit(&item->link);
          return walk.visited;
        },
        [](Lists& model, int list, Node node, int value) {
          return walk_over(model[list], {model.find(node), model[list].end()}, value);
        });
  }

  static bool is_alone(const Link* link) { return link->next == link && link->prev == link; }

  Item items[shape.capacity] = {};
  Link headers[shape.lists];
};

}  // namespace

LISTCHECK_SUBJECT(Urcu, "urcu", "cds_list of <urcu/list.h> and <urcu/rculist.h>");
