// GLib's GQueue: a shared library that allocates its links, and mostly answers with their data.
#include <glib.h>

#include <algorithm>
#include <listcheck/listcheck.hpp>
#include <utility>

namespace {

using namespace listcheck;
using Node = Lists::Node;

// GLib answers null for no data, so the value 0 must be some other pointer. Null is then the value -1.
gpointer data_of(int value) { return GINT_TO_POINTER(value + 1); }
int value_of(gconstpointer data) { return GPOINTER_TO_INT(data) - 1; }

int compare(gconstpointer one, gconstpointer other, gpointer) { return value_of(one) - value_of(other); }

GList* new_link(int value) { return g_list_append(nullptr, data_of(value)); }

// A link that GLib hands back must be cut off from its neighbours. Its address is still the answer.
GList* freed(GList* link) {
  g_assert_true(link == nullptr || (link->prev == nullptr && link->next == nullptr));
  g_list_free_1(link);
  return link;
}

// A GDestroyNotify has no argument of the caller's.
int destroyed_total;
void destroy(gpointer data) { destroyed_total += GPOINTER_TO_INT(data); }

// A place below 0, or past the last link, is the end.
constexpr auto a_place = a_number("n", -1, 8);

// What the effects are made of.
namespace effect {

void push_nth(Lists& model, int list, int place, int, Node node) {
  auto& nodes = model[list];
  nodes.insert(place < 0 || place > std::ssize(nodes) ? nodes.end() : nodes.begin() + place, node);
}

Node pop_nth(Lists& model, int list, int place) {
  auto& nodes = model[list];
  if (place < 0 || place >= std::ssize(nodes)) return {};
  const Node node = nodes[place];
  nodes.erase(nodes.begin() + place);
  return node;
}

int pop_value(Lists& model, int list, int place) {
  const Node node = pop_nth(model, list, place);
  return node ? static_cast<int>(node.value) : -1;
}

int destroy_all(Lists& model, int list) {
  int total = 0;
  for (const Node node : std::exchange(model[list], {})) total += static_cast<int>(node.value) + 1;
  return total;
}

auto remove_all(Lists& model, int list, std::uint64_t value) {
  return std::erase_if(model[list], [&](Node node) { return node.value == value; });
}

}  // namespace effect

struct Gqueue {
  // Few values, so that equal ones often meet. g_queue_insert_sorted goes before its equals.
  static constexpr Shape shape{
      .capacity = 16, .lists = 2, .ties = Ties::before, .value_bits = 3, .when_full = WhenFull::grow};

  // GLib only logs a call that it refuses. This makes it a crash.
  Gqueue() { g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL); }
  ~Gqueue() { std::ranges::for_each(queues, g_queue_free); }

  GList* head(int list) const { return queues[list]->head; }
  GList* tail(int list) const { return queues[list]->tail; }
  guint size(int list) const { return queues[list]->length; }
  GList* next(GList* node) const { return node->next; }
  GList* prev(GList* node) const { return node->prev; }
  int value(GList* node) const { return value_of(node->data); }

  static void listcheck_operations(Operations<Gqueue>& ops) {
    add_insertions(ops);
    add_insertions_of_links(ops);
    add_removals(ops);
    add_clearings(ops);
    ops.add("reverse", does::reverse, [](Gqueue& s, int list) { g_queue_reverse(s.queues[list]); });
    ops.add("sort", does::sort, [](Gqueue& s, int list) { g_queue_sort(s.queues[list], compare, nullptr); });
  }

  // For nodes on the heap, a meaning of listcheck's needs the new one as its answer.
  static void add_insertions(Operations<Gqueue>& ops) {
    ops.add("push_head", does::push_front, [](Gqueue& s, int list, int value) {
      g_queue_push_head(s.queues[list], data_of(value));
      return s.head(list);
    });
    ops.add("push_tail", does::push_back, [](Gqueue& s, int list, int value) {
      g_queue_push_tail(s.queues[list], data_of(value));
      return s.tail(list);
    });
    ops.add("insert_before", does::insert_before, [](Gqueue& s, int list, GList* at, int value) {
      g_queue_insert_before(s.queues[list], at, data_of(value));
      return at->prev;
    });
    ops.add("insert_after", does::insert_after, [](Gqueue& s, int list, GList* at, int value) {
      g_queue_insert_after(s.queues[list], at, data_of(value));
      return at->next;
    });
    ops.add("insert_sorted", does::insert_sorted, [](Gqueue& s, int list, int value) {
      g_queue_insert_sorted(s.queues[list], data_of(value), compare, nullptr);
      return g_queue_find(s.queues[list], data_of(value));
    });
    ops.add(
        "push_nth", takes(a_list, a_place, a_value, a_new_node),
        [](Gqueue& s, int list, int place, int value) {
          g_queue_push_nth(s.queues[list], data_of(value), place);
        },
        effect::push_nth);
  }

  static void add_insertions_of_links(Operations<Gqueue>& ops) {
    ops.add("push_head_link", does::push_front, [](Gqueue& s, int list, int value) {
      GList* link = new_link(value);
      g_queue_push_head_link(s.queues[list], link);
      return link;
    });
    ops.add("push_tail_link", does::push_back, [](Gqueue& s, int list, int value) {
      GList* link = new_link(value);
      g_queue_push_tail_link(s.queues[list], link);
      return link;
    });
    ops.add("insert_before_link", does::insert_before, [](Gqueue& s, int list, GList* at, int value) {
      GList* link = new_link(value);
      g_queue_insert_before_link(s.queues[list], at, link);
      return link;
    });
    ops.add("insert_after_link", does::insert_after, [](Gqueue& s, int list, GList* at, int value) {
      GList* link = new_link(value);
      g_queue_insert_after_link(s.queues[list], at, link);
      return link;
    });
    ops.add(
        "push_nth_link", takes(a_list, a_place, a_value, a_new_node),
        [](Gqueue& s, int list, int place, int value) {
          GList* link = new_link(value);
          g_queue_push_nth_link(s.queues[list], place, link);
          return link;
        },
        effect::push_nth);
  }

  static void add_removals(Operations<Gqueue>& ops) {
    ops.add(
        "pop_head", takes(a_list),
        [](Gqueue& s, int list) { return value_of(g_queue_pop_head(s.queues[list])); },
        [](Lists& model, int list) { return effect::pop_value(model, list, 0); });
    ops.add(
        "pop_tail", takes(a_list),
        [](Gqueue& s, int list) { return value_of(g_queue_pop_tail(s.queues[list])); },
        [](Lists& model, int list) {
          return effect::pop_value(model, list, static_cast<int>(model[list].size()) - 1);
        });
    ops.add(
        "pop_nth", takes(a_list, a_place),
        [](Gqueue& s, int list, int place) { return value_of(g_queue_pop_nth(s.queues[list], place)); },
        effect::pop_value);
    ops.add("pop_head_link", does::pop_front,
            [](Gqueue& s, int list) { return freed(g_queue_pop_head_link(s.queues[list])); });
    ops.add("pop_tail_link", does::pop_back,
            [](Gqueue& s, int list) { return freed(g_queue_pop_tail_link(s.queues[list])); });
    ops.add(
        "pop_nth_link", takes(a_list, a_place),
        [](Gqueue& s, int list, int place) { return freed(g_queue_pop_nth_link(s.queues[list], place)); },
        effect::pop_nth);
    ops.add("unlink", does::remove, [](Gqueue& s, int list, GList* link) {
      g_queue_unlink(s.queues[list], link);
      freed(link);
    });
    ops.add("delete_link", does::remove,
            [](Gqueue& s, int list, GList* link) { g_queue_delete_link(s.queues[list], link); });
    ops.add(
        "remove", takes(a_list, a_value),
        [](Gqueue& s, int list, int value) { return g_queue_remove(s.queues[list], data_of(value)); },
        [](Lists& model, int list, std::uint64_t value) {
          const auto first = std::ranges::find(model[list], value, &Node::value);
          if (first == model[list].end()) return false;
          model[list].erase(first);
          return true;
        });
    ops.add(
        "remove_all", takes(a_list, a_value),
        [](Gqueue& s, int list, int value) { return g_queue_remove_all(s.queues[list], data_of(value)); },
        effect::remove_all);
    // The function that it calls may remove the element that it is given.
    ops.add("foreach", does::remove_if, [](Gqueue& s, int list, int value) {
      std::pair context{s.queues[list], data_of(value)};
      const auto remove_if_doomed = [](gpointer data, gpointer given) {
        const auto [queue, doomed] = *static_cast<std::pair<GQueue*, gpointer>*>(given);
        if (data == doomed) g_queue_remove(queue, data);
      };
      g_queue_foreach(s.queues[list], remove_if_doomed, &context);
    });
  }

  static void add_clearings(Operations<Gqueue>& ops) {
    ops.add("clear", does::clear, [](Gqueue& s, int list) { g_queue_clear(s.queues[list]); });
    ops.add("init_again", does::clear, [](Gqueue& s, int list) {
      g_list_free(s.head(list));
      g_queue_init(s.queues[list]);
    });
    ops.add("free", does::clear,
            [](Gqueue& s, int list) { g_queue_free(std::exchange(s.queues[list], g_queue_new())); });
    // These two answer with the sum of the data that they had destroyed.
    ops.add(
        "clear_full", takes(a_list),
        [](Gqueue& s, int list) {
          g_queue_clear_full(s.queues[list], destroy);
          return std::exchange(destroyed_total, 0);
        },
        effect::destroy_all);
    ops.add(
        "free_full", takes(a_list),
        [](Gqueue& s, int list) {
          g_queue_free_full(std::exchange(s.queues[list], g_queue_new()), destroy);
          return std::exchange(destroyed_total, 0);
        },
        effect::destroy_all);
  }

  GQueue* queues[shape.lists] = {g_queue_new(), g_queue_new()};
};

}  // namespace

LISTCHECK_SUBJECT(Gqueue, "gqueue", "GLib's GQueue");
