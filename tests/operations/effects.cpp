// Operations with meanings of the adapter's own, over each kind of memory.
#include <cstdlib>

#include "store.hpp"

namespace {

namespace does = listcheck::does;
using listcheck::a_list, listcheck::a_new_node, listcheck::a_node, listcheck::a_number, listcheck::a_range,
    listcheck::a_value, listcheck::another_list, listcheck::Lists, listcheck::takes;
using Node = Lists::Node;

bool is_odd(Node node) { return node.value % 2 != 0; }

// Those that drop, move and revalue nodes.
template <class S>
void add_edits(listcheck::Operations<S>& ops) {
  using Handle = typename S::Handle;
  ops.payload([](S & s, Handle node) -> auto& { return s.cell(node).cargo; });
  ops.add("remove", does::remove, [](S& s, int list, Handle node) {
    if (fault_is("scribbles-on-the-next") && s.after(list, node)) s.cell(s.after(list, node)).cargo[2] = 0;
    if (!fault_is("keeps-the-second-of-a-pair") || !s.cell(node).is_marked) s.discard(list, node);
  });
  ops.add(
      "drop_odd", takes(a_list),
      [](S& s, int list) {
        int count = 0;
        while (const Handle node = s.first_where(list, [](Contents& each) { return each.value % 2 != 0; })) {
          fault_is("drop_odd-leaks") ? s.detach(list, node) : s.discard(list, node);
          if (++count == 1 && fault_is("drop_odd-stops-at-one")) break;
        }
        return count;
      },
      [](Lists& model, int list) { return std::erase_if(model[list], is_odd); });
  ops.add(
      "raise", takes(a_node, a_number("by", 0, 255)),
      [](S& s, Handle node, int by) {
        const int sum = s.value(node) + by;
        s.cell(node).value =
            static_cast<std::uint8_t>(fault_is("raise-saturates") ? std::min(sum, 255) : sum);
      },
      [](Lists& model, Node node, int by) { model.find(node)->value += by; });
  ops.add(
      "move_range", takes(a_list, a_range, another_list),
      [](S& s, int list, Handle first, Handle last, int to) {
        const Handle end =
            fault_is("move_range-leaves-the-last") && first != last ? last : s.after(list, last);
        while (first != end) s.attach(to, {}, s.detach(list, std::exchange(first, s.after(list, first))));
      },
      [](Lists& model, int list, Node first, Node last, int to) {
        const auto begin = model.find(first), end = model.find(last) + 1;
        model[to].insert(model[to].end(), begin, end);
        model[list].erase(begin, end);
      });
}

// Those that allocate.
template <class S>
void add_makers(listcheck::Operations<S>& ops) {
  using Handle = typename S::Handle;
  ops.add("push_back", does::push_back, [](S& s, int list, int value) { return s.create(list, {}, value); });
  ops.add(
      "push_middle", takes(a_list, a_new_node, a_value),
      [](S& s, int list, int value) {
        return s.create(list, s.nth(list, (s.size(list) + fault_is("push_middle-rounds-up")) / 2), value);
      },
      [](Lists& model, int list, Node node, int) {
        model[list].insert(model[list].begin() + std::ssize(model[list]) / 2, node);
      });
  ops.add(
      "push_pair", takes(a_list, a_value),
      [](S& s, int list, int value) {
        s.create(list, {}, value);
        if (!fault_is("push_pair-pushes-one")) s.cell(s.create(list, {}, value + 1)).is_marked = true;
      },
      [](Lists& model, int list, int value) {
        model[list].push_back(model.make(value));
        model[list].push_back(model.make(value + 1));
      });
  ops.add(
      "renew", takes(a_list, a_node),
      [](S& s, int list, Handle node) {
        const int value = fault_is("renew-forgets-the-value") ? 0 : s.value(node);
        s.discard(list, node);
        return s.create(list, {}, value);
      },
      [](Lists& model, int list, Node node) {
        model[list].erase(model.find(node));
        return model[list].emplace_back(model.make(node.value));
      });
  // It drops each odd node as it walks, and then puts a new one behind each that is left.
  ops.add(
      "walk", takes(a_list),
      [](S& s, int list) {
        std::vector<Handle> visited;
        for (Handle node = s.first(list), behind; node; node = behind) {
          visited.push_back(node);
          behind = s.after(list, node);
          if (s.value(node) % 2 == 0) continue;
          s.discard(list, node);
          if (fault_is("walk-skips-after-a-removal") && behind) behind = s.after(list, behind);
        }
        for (int place = s.size(list); place-- > 0;) s.create(list, s.nth(list, place + 1), 1);
        return visited;
      },
      [](Lists& model, int list) {
        const Lists::Nodes visited = std::exchange(model[list], {});
        for (const Node node : visited) {
          if (!is_odd(node)) model[list].insert(model[list].end(), {node, model.make(1)});
        }
        return visited;
      });
  // Its walk meets the nodes that it adds.
  ops.add(
      "halve", takes(a_list),
      [](S& s, int list) {
        std::vector<Handle> visited;
        for (Handle node = s.first(list); node;) {
          visited.push_back(node);
          const Handle stale = s.after(list, node);
          if (s.value(node) >= 128) s.create(list, stale, s.value(node) / 2);
          node = fault_is("halve-misses-what-it-adds") ? stale : s.after(list, node);
        }
        return visited;
      },
      [](Lists& model, int list) {
        for (const Node node : Lists::Nodes(model[list])) {
          if (node.value >= 128) model[list].insert(model.find(node) + 1, model.make(node.value / 2));
        }
        return model[list];
      });
}

template <class Memory>
struct Editing : Linked<Memory> {
  static constexpr listcheck::Shape shape = shape_of<Memory>();

  static void listcheck_operations(listcheck::Operations<Editing>& ops) {
    add_makers(ops);
    add_edits(ops);
  }
};

struct Intrusive : Linked<Supplied> {
  static constexpr listcheck::Shape shape = shape_of<Supplied>({.tolerates = listcheck::Misuse::live_node});

  void push(int list, int value, Handle node) {
    const bool is_linked = first_where(list, [&](Cell& each) { return &each == node; }) != nullptr;
    has_error = is_linked && !fault_is("hides-misuse");
    if (is_linked && fault_is("moves-a-live-node")) attach(list, nullptr, detach(list, node));
    if (!is_linked) attach(list, nullptr, node)->value = static_cast<std::uint8_t>(value);
  }
  Handle pop(int list) {
    has_error = size(list) == 0 && !fault_is("hides-an-empty-list");
    return discard(list, first(list));
  }

  static void listcheck_operations(listcheck::Operations<Intrusive>& ops) {
    const auto reports_it = [](Intrusive& s) { return s.has_error; };
    ops.add("push_back", does::push_back, std::mem_fn(&Intrusive::push)).ensures_failed(reports_it);
    ops.add("pop_front", does::pop_front, std::mem_fn(&Intrusive::pop)).ensures_failed(reports_it);
    ops.add(
        "push_pair", takes(a_list, a_new_node("one"), a_new_node("two")),
        [](Intrusive& s, int list, Handle one, Handle two) {
          s.attach(list, nullptr, one);
          s.attach(list, nullptr, two)->is_marked = true;
        },
        [](Lists& model, int list, Node one, Node two) {
          model[list].insert(model[list].end(), {one, two});
        });
    ops.add(
        "replace", takes(a_list, a_node, a_new_node),
        [](Intrusive& s, int list, Handle old, Handle node) {
          s.attach(list, fault_is("replace-appends") ? nullptr : old, node);
          s.discard(list, old);
        },
        [](Lists& model, int, Node old, Node node) { *model.find(old) = node; });
    add_edits(ops);
  }

  bool has_error = false;
};

// Numbers, preconditions, answers and state.
struct Asking : Linked<Pooled> {
  static constexpr listcheck::Shape shape = shape_of<Pooled>();

  struct State {
    int ticks = 0;
    Node newest;
  };

  Handle push_back(int list, int value) { return create(list, 0, value); }

  static void add_numbers(listcheck::Operations<Asking>& ops) {
    ops.add("append", does::push_back, takes(a_number("hint", -2, 2)),
            [](Asking& s, int list, int value, int hint) {
              if (hint < -2 || hint > 2) std::abort();
              return s.create(list, fault_is("append-heeds-the-hint") && hint > 0 ? s.first(list) : 0, value);
            });
    ops.add(
        "rotate", takes(a_list, a_number("by", -3, 3)),
        [](Asking& s, int list, int by) {
          if (fault_is("rotate-ignores-the-sign")) by = std::abs(by);
          for (; by > 0 && s.size(list) > 1; --by) s.attach(list, 0, s.detach(list, s.first(list)));
          for (; by < 0 && s.size(list) > 1; ++by)
            s.attach(list, s.first(list), s.detach(list, s.last(list)));
        },
        [](Lists& model, int list, int by) {
          auto& nodes = model[list];
          const auto size = std::ssize(nodes);
          if (size != 0) std::rotate(nodes.begin(), nodes.begin() + (by % size + size) % size, nodes.end());
        });
  }

  static void add_precondition(listcheck::Operations<Asking>& ops) {
    ops.add("pop_second", does::remove_after,
            [](Asking& s, int list, Handle at) {
              if (at != s.first(list) || s.size(list) < 2) std::abort();
              return s.discard(list, fault_is("pop_second-pops-the-last") ? s.last(list) : s.after(list, at));
            })
        .when([](const Lists& model, int list, Node at) { return at == model[list].front(); })
        .when([](const Lists& model, int list, Node) {
          return model[list].size() >= 2 || fault_is("pop_second-is-unguarded");
        });
  }

  static void add_answers(listcheck::Operations<Asking>& ops) {
    ops.add(
        "holds", takes(a_list, a_value),
        [](Asking& s, int list, int value) {
          const Handle node = s.first_where(list, [&](Contents& each) { return each.value == value; });
          return fault_is("holds-misses-the-last") && node == s.last(list) ? 0 : node;
        },
        [](Lists& model, int list, int value) {
          return std::ranges::count(model[list], static_cast<std::uint64_t>(value), &Node::value) != 0;
        });
    ops.add(
        "balance", takes(),
        [](Asking& s) {
          return fault_is("balance-has-no-sign") ? std::abs(s.size(0) - s.size(1)) : s.size(0) - s.size(1);
        },
        [](Lists& model) { return std::ssize(model[0]) - std::ssize(model[1]); });
    ops.add(
        "second", takes(a_list),
        [](Asking& s, int list) { return fault_is("second-gives-the-last") ? s.last(list) : s.nth(list, 1); },
        [](Lists& model, int list) { return model[list].size() < 2 ? Node{} : model[list][1]; });
    ops.add(
        "backward", takes(a_list),
        [](Asking& s, int list) {
          std::vector<Handle> nodes;
          for (Handle node = s.last(list); node != 0; node = s.before(list, node)) nodes.push_back(node);
          if (fault_is("backward-goes-forward")) std::ranges::reverse(nodes);
          return nodes;
        },
        [](Lists& model, int list) { return Lists::Nodes(model[list].rbegin(), model[list].rend()); });
  }

  static void add_state(listcheck::Operations<Asking>& ops) {
    // With the fault the subject's bytes never change, so only the model's state tells the ticks apart.
    ops.add(
        "tick", takes(),
        [](Asking& s) { return !fault_is("tick-never-counts") && (s.ticks = (s.ticks + 1) % 3) == 0; },
        [](Lists& model) {
          int& count = model.state<State>().ticks;
          return (count = (count + 1) % 3) == 0;
        });
    ops.add(
        "push_newest", takes(a_list, a_new_node),
        [](Asking& s, int list) {
          const Handle node = s.create(list, 0, 0);
          if (node != 0 && (s.newest == 0 || !fault_is("newest-is-set-once"))) s.newest = node;
          return node;
        },
        [](Lists& model, int list, Node node) { model[list].push_back(model.state<State>().newest = node); });
    ops.add(
        "newest", takes(), [](Asking& s) { return s.newest; },
        [](Lists& model) { return model.state<State>().newest; });
  }

  static void listcheck_operations(listcheck::Operations<Asking>& ops) {
    add_numbers(ops);
    add_precondition(ops);
    add_answers(ops);
    add_state(ops);
  }

  int ticks = 0;
  Handle newest = 0;
};

}  // namespace

LISTCHECK_SUBJECT(Editing<Pooled>, "effects");
LISTCHECK_SUBJECT(Editing<Heap>, "heap-effects");
LISTCHECK_SUBJECT(Intrusive, "intrusive");
LISTCHECK_SUBJECT(Asking, "asking");
