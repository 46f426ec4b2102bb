// Boost.Intrusive's list: a ring through a header, of items that the caller owns.
#include <algorithm>
#include <array>
#include <boost/intrusive/list.hpp>
#include <functional>
#include <listcheck/listcheck.hpp>
#include <utility>
#include <vector>

namespace {

using namespace listcheck;
using Node = Lists::Node;

struct Item : boost::intrusive::list_base_hook<> {
  explicit Item(int number = 0) : value(number) {}
  bool operator==(const Item& other) const { return value == other.value; }
  auto operator<=>(const Item& other) const { return value <=> other.value; }

  int value;
};

using List = boost::intrusive::list<Item>;
// The handle: the part of an item that a list's header has too.
using Link = List::node_ptr;
using Disposed = std::vector<Link>;

Item& item_of(Link link) { return *List::value_traits::to_value_ptr(link); }
Link link_of(Item& item) { return List::value_traits::to_node_ptr(item); }
List::iterator at(Link link) { return List::s_iterator_to(item_of(link)); }
List::iterator past(Link link) { return std::next(at(link)); }

Item& filled(Link link, int value) {
  item_of(link).value = value;
  return item_of(link);
}

std::array<std::reference_wrapper<Item>, 2> filled(Link one, Link other, int value) {
  return {filled(one, value), filled(other, value)};
}

// What a call hands to its disposer is its answer, so that is checked too.
Disposed disposed_by(auto call) {
  Disposed links;
  call([&](Item* item) { links.push_back(link_of(*item)); });
  return links;
}

// A list or the model's vector, from the front. Any place past the last node is the end.
constexpr auto a_place = a_number("place", 0, 8);
auto at_place(auto& sequence, int place) {
  return std::next(sequence.begin(), std::min<std::size_t>(place, sequence.size()));
}

constexpr auto two_new_nodes = takes(a_new_node("one"), a_new_node("other"));

// For items and the model's nodes alike.
constexpr auto is_odd = [](const auto& node) { return node.value % 2 == 1; };
constexpr auto same_parity = [](const auto& a, const auto& b) { return is_odd(a) == is_odd(b); };
constexpr auto same_value = [](const auto& a, const auto& b) { return a.value == b.value; };
constexpr auto ascending = [](const auto& a, const auto& b) { return a.value < b.value; };
constexpr auto descending = [](const auto& a, const auto& b) { return a.value > b.value; };

// What the effects are made of. Those that drop nodes give them, in order.
namespace effect {

Lists::Nodes cut(Lists& model, int list, Node first, Node last) {
  Lists::Nodes dropped(model.find(first), model.find(last) + 1);
  model[list].erase(model.find(first), model.find(last) + 1);
  return dropped;
}

// Gives the node that followed.
Node erase(Lists& model, int list, Node first, Node last) {
  const auto following = model[list].erase(model.find(first), model.find(last) + 1);
  return following == model[list].end() ? Node{} : *following;
}

Lists::Nodes remove_if(Lists::Nodes& nodes, auto matches) {
  Lists::Nodes dropped;
  std::ranges::copy_if(nodes, std::back_inserter(dropped), matches);
  std::erase_if(nodes, matches);
  return dropped;
}

Lists::Nodes unique(Lists::Nodes& nodes, auto same) {
  Lists::Nodes kept, dropped;
  for (const Node node : nodes) (!kept.empty() && same(kept.back(), node) ? dropped : kept).push_back(node);
  nodes = kept;
  return dropped;
}

void merge(Lists::Nodes& nodes, Lists::Nodes& others, auto before) {
  nodes.insert(nodes.end(), others.begin(), others.end());
  others.clear();
  std::stable_sort(nodes.begin(), nodes.end(), before);
}

void splice(Lists& model, int from, Node first, Node last, int to, int place) {
  const auto position = at_place(model[to], place);
  const Node before = position == model[to].end() ? Node{} : *position;
  const Lists::Nodes moved = cut(model, from, first, last);
  model[to].insert(before ? model.find(before) : model[to].end(), moved.begin(), moved.end());
}

}  // namespace effect

struct Intrusive {
  // Few values, so that equal ones often meet.
  static constexpr Shape shape{
      .capacity = 16, .lists = 2, .value_bits = 3, .caller_nodes = true, .when_full = WhenFull::grow};

  Link handle(int index) { return link_of(items[index]); }
  Link null(int list) { return lists[list].end().pointed_node(); }

  Link head(int list) { return next(null(list)); }
  Link tail(int list) { return prev(null(list)); }
  Link next(Link node) const { return List::node_traits::get_next(node); }
  Link prev(Link node) const { return List::node_traits::get_previous(node); }
  auto size(int list) const { return lists[list].size(); }
  int value(Link node) const { return item_of(node).value; }
  bool used(Link node) const { return item_of(node).is_linked(); }

  static void listcheck_operations(Operations<Intrusive>& ops) {
    add_insertions(ops);
    add_removals(ops);
    add_disposals(ops);
    add_moves(ops);
    add_reorderings(ops);
  }

  static void add_insertions(Operations<Intrusive>& ops) {
    ops.add("push_front", does::push_front, [](Intrusive& s, int list, int value, Link node) {
      s.lists[list].push_front(filled(node, value));
    });
    ops.add("push_back", does::push_back, [](Intrusive& s, int list, int value, Link node) {
      s.lists[list].push_back(filled(node, value));
    });
    ops.add("insert", does::insert_before, [](Intrusive& s, int list, Link before, int value, Link node) {
      return s.lists[list].insert(at(before), filled(node, value)).pointed_node();
    });
    ops.add(
        "insert_range", takes(a_list, a_place, a_value, two_new_nodes),
        [](Intrusive& s, int list, int place, int value, Link one, Link other) {
          const auto both = filled(one, other, value);
          s.lists[list].insert(at_place(s.lists[list], place), both.begin(), both.end());
        },
        [](Lists& model, int list, int place, int, Node one, Node other) {
          model[list].insert(at_place(model[list], place), {one, other});
        });
    const auto assign = [](Lists& model, int list, int, Node one, Node other) { model[list] = {one, other}; };
    ops.add(
        "assign", takes(a_list, a_value, two_new_nodes),
        [](Intrusive& s, int list, int value, Link one, Link other) {
          const auto both = filled(one, other, value);
          s.lists[list].assign(both.begin(), both.end());
        },
        assign);
    ops.add(
        "construct_from_range", takes(a_list, a_value, two_new_nodes),
        [](Intrusive& s, int list, int value, Link one, Link other) {
          const auto both = filled(one, other, value);
          List(both.begin(), both.end()).swap(s.lists[list]);
        },
        assign);
  }

  static void add_removals(Operations<Intrusive>& ops) {
    ops.add("pop_front", does::pop_front, [](Intrusive& s, int list) { s.lists[list].pop_front(); })
        .when(has_nodes);
    ops.add("pop_back", does::pop_back, [](Intrusive& s, int list) { s.lists[list].pop_back(); })
        .when(has_nodes);
    ops.add("clear", does::clear, [](Intrusive& s, int list) { s.lists[list].clear(); });
    ops.add(
        "erase", takes(a_list, a_node),
        [](Intrusive& s, int list, Link node) { return s.lists[list].erase(at(node)).pointed_node(); },
        [](Lists& model, int list, Node node) { return effect::erase(model, list, node, node); });
    ops.add(
        "erase_range", takes(a_list, a_range),
        [](Intrusive& s, int list, Link first, Link last) {
          return s.lists[list].erase(at(first), past(last)).pointed_node();
        },
        effect::erase);
    ops.add(
        "erase_counted", takes(a_list, a_range),
        [](Intrusive& s, int list, Link first, Link last) {
          return s.lists[list]
              .erase(at(first), past(last), std::distance(at(first), past(last)))
              .pointed_node();
        },
        effect::erase);
    ops.add("remove", does::remove_if,
            [](Intrusive& s, int list, int value) { s.lists[list].remove(Item(value)); });
    ops.add(
        "remove_if", takes(a_list), [](Intrusive& s, int list) { s.lists[list].remove_if(is_odd); },
        [](Lists& model, int list) { std::erase_if(model[list], is_odd); });
    ops.add(
        "unique", takes(a_list), [](Intrusive& s, int list) { s.lists[list].unique(); },
        [](Lists& model, int list) { effect::unique(model[list], same_value); });
    ops.add(
        "unique_by", takes(a_list), [](Intrusive& s, int list) { s.lists[list].unique(same_parity); },
        [](Lists& model, int list) { effect::unique(model[list], same_parity); });
  }

  static void add_disposals(Operations<Intrusive>& ops) {
    ops.add("pop_front_and_dispose", does::pop_front,
            [](Intrusive& s, int list) {
              return disposed_by([&](auto dispose) { s.lists[list].pop_front_and_dispose(dispose); }).at(0);
            })
        .when(has_nodes);
    ops.add("pop_back_and_dispose", does::pop_back,
            [](Intrusive& s, int list) {
              return disposed_by([&](auto dispose) { s.lists[list].pop_back_and_dispose(dispose); }).at(0);
            })
        .when(has_nodes);
    ops.add("erase_and_dispose", does::remove, [](Intrusive& s, int list, Link node) {
      return disposed_by([&](auto dispose) { s.lists[list].erase_and_dispose(at(node), dispose); }).at(0);
    });
    ops.add(
        "erase_range_and_dispose", takes(a_list, a_range),
        [](Intrusive& s, int list, Link first, Link last) {
          return disposed_by(
              [&](auto dispose) { s.lists[list].erase_and_dispose(at(first), past(last), dispose); });
        },
        effect::cut);
    ops.add(
        "clear_and_dispose", takes(a_list),
        [](Intrusive& s, int list) {
          return disposed_by([&](auto dispose) { s.lists[list].clear_and_dispose(dispose); });
        },
        [](Lists& model, int list) { return std::exchange(model[list], {}); });
    ops.add(
        "remove_and_dispose", takes(a_list, a_value),
        [](Intrusive& s, int list, int value) {
          return disposed_by([&](auto dispose) { s.lists[list].remove_and_dispose(Item(value), dispose); });
        },
        [](Lists& model, int list, std::uint64_t value) {
          return effect::remove_if(model[list], [&](Node node) { return node.value == value; });
        });
    ops.add(
        "remove_and_dispose_if", takes(a_list),
        [](Intrusive& s, int list) {
          return disposed_by([&](auto dispose) { s.lists[list].remove_and_dispose_if(is_odd, dispose); });
        },
        [](Lists& model, int list) { return effect::remove_if(model[list], is_odd); });
    ops.add(
        "unique_and_dispose", takes(a_list),
        [](Intrusive& s, int list) {
          return disposed_by([&](auto dispose) { s.lists[list].unique_and_dispose(dispose); });
        },
        [](Lists& model, int list) { return effect::unique(model[list], same_value); });
    ops.add(
        "unique_by_and_dispose", takes(a_list),
        [](Intrusive& s, int list) {
          return disposed_by([&](auto dispose) { s.lists[list].unique_and_dispose(same_parity, dispose); });
        },
        [](Lists& model, int list) { return effect::unique(model[list], same_parity); });
    ops.add(
        "dispose_and_assign", takes(a_list, a_value, two_new_nodes),
        [](Intrusive& s, int list, int value, Link one, Link other) {
          const auto both = filled(one, other, value);
          return disposed_by(
              [&](auto dispose) { s.lists[list].dispose_and_assign(dispose, both.begin(), both.end()); });
        },
        [](Lists& model, int list, int, Node one, Node other) {
          return std::exchange(model[list], {one, other});
        });
    // The cloner has two items to hand out. One that the effect leaves out stays free.
    ops.add(
           "clone_from", takes(a_list("from"), another_list, two_new_nodes),
           [](Intrusive& s, int from, int to, Link one, Link other) {
             const auto clone = [&](const Item& item) {
               return &filled(std::exchange(one, other), item.value);
             };
             return disposed_by([&](auto dispose) { s.lists[to].clone_from(s.lists[from], clone, dispose); });
           },
           [](Lists& model, int from, int to, Node one, Node other) {
             Lists::Nodes clones{one, other};
             clones.resize(model[from].size());
             for (std::size_t place = 0; place < clones.size(); ++place)
               clones[place].value = model[from][place].value;
             return std::exchange(model[to], clones);
           })
        .when([](const Lists& model, int from, int, Node, Node) { return model[from].size() <= 2; });
  }

  static void add_moves(Operations<Intrusive>& ops) {
    ops.add("swap", does::swap_lists,
            [](Intrusive& s, int from, int list) { s.lists[list].swap(s.lists[from]); });
    ops.add("free_swap", does::swap_lists,
            [](Intrusive& s, int from, int list) { swap(s.lists[list], s.lists[from]); });
    // Boost defines this one as a swap.
    ops.add("move_assign", does::swap_lists,
            [](Intrusive& s, int from, int list) { s.lists[list] = std::move(s.lists[from]); });
    ops.add("move_construct", does::splice, [](Intrusive& s, int from, int list) {
      List taken(std::move(s.lists[from]));
      s.lists[list].splice(s.lists[list].end(), taken);
    });
    ops.add("swap_nodes", does::swap,
            [](Intrusive&, Link node, int, int, Link other) { item_of(node).swap_nodes(item_of(other)); });
    ops.add("splice", does::splice_before, [](Intrusive& s, int from, int list, Link before) {
      s.lists[list].splice(at(before), s.lists[from]);
    });
    ops.add("splice_one", does::move_before, [](Intrusive& s, Link node, int from, int list, Link before) {
      s.lists[list].splice(at(before), s.lists[from], at(node));
    });
    // Just past the range is kept out too: Boost 1.74 loses a range that is spliced to where it already is.
    const auto is_outside = [](const Lists& model, int from, Node first, Node last, int to, int place) {
      const auto position = at_place(model[to], place);
      return from != to || position < model.find(first) || position > model.find(last) + 1;
    };
    ops.add(
           "splice_range", takes(a_list("from"), a_range, a_list("to"), a_place),
           [](Intrusive& s, int from, Link first, Link last, int to, int place) {
             s.lists[to].splice(at_place(s.lists[to], place), s.lists[from], at(first), past(last));
           },
           effect::splice)
        .when(is_outside);
    ops.add(
           "splice_counted", takes(a_list("from"), a_range, a_list("to"), a_place),
           [](Intrusive& s, int from, Link first, Link last, int to, int place) {
             s.lists[to].splice(at_place(s.lists[to], place), s.lists[from], at(first), past(last),
                                std::distance(at(first), past(last)));
           },
           effect::splice)
        .when(is_outside);
  }

  static void add_reorderings(Operations<Intrusive>& ops) {
    ops.add("reverse", does::reverse, [](Intrusive& s, int list) { s.lists[list].reverse(); });
    ops.add(
        "shift_forward", takes(a_list, a_number("by", 0, 9)),
        [](Intrusive& s, int list, int by) { s.lists[list].shift_forward(by); },
        [](Lists& model, int list, int by) {
          auto& nodes = model[list];
          if (!nodes.empty()) std::rotate(nodes.begin(), nodes.begin() + by % nodes.size(), nodes.end());
        });
    ops.add(
        "shift_backwards", takes(a_list, a_number("by", 0, 9)),
        [](Intrusive& s, int list, int by) { s.lists[list].shift_backwards(by); },
        [](Lists& model, int list, int by) {
          auto& nodes = model[list];
          if (!nodes.empty()) std::rotate(nodes.begin(), nodes.end() - by % nodes.size(), nodes.end());
        });
    ops.add("sort", does::sort, [](Intrusive& s, int list) { s.lists[list].sort(); });
    ops.add(
        "sort_by", takes(a_list), [](Intrusive& s, int list) { s.lists[list].sort(descending); },
        [](Lists& model, int list) { std::ranges::stable_sort(model[list], descending); });
    // A merge needs sorted lists. Waiting for them with when() would try few but short ones.
    ops.add(
        "merge", takes(a_list("from"), another_list),
        [](Intrusive& s, int from, int to) {
          for (const int list : {from, to}) s.lists[list].sort();
          s.lists[to].merge(s.lists[from]);
        },
        [](Lists& model, int from, int to) { effect::merge(model[to], model[from], ascending); });
    ops.add(
        "merge_by", takes(a_list("from"), another_list),
        [](Intrusive& s, int from, int to) {
          for (const int list : {from, to}) s.lists[list].sort(descending);
          s.lists[to].merge(s.lists[from], descending);
        },
        [](Lists& model, int from, int to) { effect::merge(model[to], model[from], descending); });
  }

  static bool has_nodes(const Lists& model, int list) { return !model[list].empty(); }

  // The lists come last, to be destroyed first: a linked item asserts in its destructor.
  Item items[shape.capacity];
  List lists[shape.lists];
};

}  // namespace

LISTCHECK_SUBJECT(Intrusive, "boost-intrusive", "boost::intrusive::list, with safe links and a stored size");
