// utlist's DL_ macros: the head's prev names the tail, and the caller owns the elements.
#include <utlist.h>

#include <listcheck/listcheck.hpp>
#include <vector>

namespace {

using namespace listcheck;
using Node = Lists::Node;

struct Element {
  int value;
  Element* prev;
  Element* next;
};

int compare(const Element* one, const Element* other) { return one->value - other->value; }

struct Utlist {
  // Few values, so that equal ones often meet. DL_INSERT_INORDER goes before its equals.
  static constexpr Shape shape{.capacity = 16,
                               .lists = 2,
                               .links = Links::half_ring,
                               .ties = Ties::before,
                               .value_bits = 3,
                               .caller_nodes = true,
                               .when_full = WhenFull::grow};

  Element* handle(int index) { return &elements[index]; }

  Element* head(int list) const { return heads[list]; }
  Element* next(Element* node) const { return node->next; }
  Element* prev(Element* node) const { return node->prev; }
  int value(Element* node) const { return node->value; }

  static void listcheck_operations(Operations<Utlist>& ops) {
    ops.add("DL_PREPEND", does::push_front, [](Utlist& s, int list, int value, Element* node) {
      node->value = value;
      DL_PREPEND(s.heads[list], node);
    });
    ops.add("DL_APPEND", does::push_back, [](Utlist& s, int list, int value, Element* node) {
      node->value = value;
      DL_APPEND(s.heads[list], node);
    });
    ops.add("DL_PREPEND_ELEM", does::insert_before, prepend_element);
    ops.add("DL_APPEND_ELEM", does::insert_after, append_element);
    // Before no element is the end, and after none is the front.
    ops.add("DL_PREPEND_ELEM(NULL)", does::push_back, [](Utlist& s, int list, int value, Element* node) {
      prepend_element(s, list, nullptr, value, node);
    });
    ops.add("DL_APPEND_ELEM(NULL)", does::push_front, [](Utlist& s, int list, int value, Element* node) {
      append_element(s, list, nullptr, value, node);
    });
    ops.add("DL_INSERT_INORDER", does::insert_sorted, [](Utlist& s, int list, int value, Element* node) {
      node->value = value;
      DL_INSERT_INORDER(s.heads[list], node, compare);
    });
    ops.add(
        "DL_REPLACE_ELEM", takes(a_list, a_node, a_value, a_new_node),
        [](Utlist& s, int list, Element* old, int value, Element* node) {
          node->value = value;
          DL_REPLACE_ELEM(s.heads[list], old, node);
        },
        [](Lists& model, int, Node old, int, Node node) { *model.find(old) = node; });
    ops.add("DL_DELETE", does::remove,
            [](Utlist& s, int list, Element* node) { DL_DELETE(s.heads[list], node); });
    ops.add("DL_CONCAT", does::splice, [](Utlist& s, int from, int list) {
      DL_CONCAT(s.heads[list], s.heads[from]);
      s.heads[from] = nullptr;  // which the macro leaves to its caller
    });
    ops.add("DL_SORT", does::sort, [](Utlist& s, int list) { DL_SORT(s.heads[list], compare); });
    // It answers with the elements that it visited, and removes those with a value.
    ops.add(
        "DL_FOREACH_SAFE", takes(a_list, a_value),
        [](Utlist& s, int list, int value) {
          std::vector<Element*> visited;
          Element *node, *ahead;
          DL_FOREACH_SAFE(s.heads[list], node, ahead) {
            visited.push_back(node);
            if (node->value != value) continue;
            DL_DELETE(s.heads[list], node);
            *node = {};  // as good as freed
          }
          return visited;
        },
        [](Lists& model, int list, std::uint64_t value) {
          const Lists::Nodes visited = model[list];
          std::erase_if(model[list], [&](Node node) { return node.value == value; });
          return visited;
        });
  }

  static void prepend_element(Utlist& s, int list, Element* at, int value, Element* node) {
    node->value = value;
    DL_PREPEND_ELEM(s.heads[list], at, node);
  }

  static void append_element(Utlist& s, int list, Element* at, int value, Element* node) {
    node->value = value;
    DL_APPEND_ELEM(s.heads[list], at, node);
  }

  Element* heads[shape.lists] = {};
  Element elements[shape.capacity] = {};
};

}  // namespace

LISTCHECK_SUBJECT(Utlist, "utlist", "the DL_ macros of <utlist.h>");
