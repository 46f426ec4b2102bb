// std::list: a container that allocates its nodes, and hides its links.
#include <algorithm>
#include <list>
#include <listcheck/listcheck.hpp>
#include <utility>
#include <vector>

namespace {

using namespace listcheck;
using Node = Lists::Node;

// A list or the model's vector, from the front. Any place past the last node is the end.
constexpr auto a_place = a_number("place", 0, 8);
auto at_place(auto& sequence, int place) {
  return std::next(sequence.begin(), std::min<std::size_t>(place, sequence.size()));
}

constexpr auto a_count = a_number("count", 0, 4);

// Few values, so that equal ones often meet.
constexpr int kValueBits = 3;
int after(int value) { return (value + 1) % (1 << kValueBits); }

bool is_odd(std::uint64_t value) { return value % 2 == 1; }
bool same_parity(std::uint64_t one, std::uint64_t other) { return is_odd(one) == is_odd(other); }

// What the effects are made of.
namespace effect {

using Values = std::vector<int>;

Node node_or_null(Lists::Nodes& nodes, Lists::Nodes::iterator at) { return at == nodes.end() ? Node{} : *at; }

Node insert(Lists& model, int list, int place, const Values& values) {
  Lists::Nodes made;
  for (const int value : values) made.push_back(model.make(value));
  Lists::Nodes& nodes = model[list];
  return node_or_null(nodes, nodes.insert(at_place(nodes, place), made.begin(), made.end()));
}

void resize(Lists& model, int list, std::size_t size, int value) {
  while (model[list].size() > size) model[list].pop_back();
  while (model[list].size() < size) model[list].push_back(model.make(value));
}

// The standard lets an assignment replace the nodes. libstdc++ writes over those that it has.
void assign(Lists& model, int list, const Values& values) {
  resize(model, list, values.size(), 0);
  for (std::size_t place = 0; place < values.size(); ++place) model[list][place].value = values[place];
}

Node erase(Lists& model, int list, Node first, Node last) {
  return node_or_null(model[list], model[list].erase(model.find(first), model.find(last) + 1));
}

auto remove_equal(Lists& model, int list, int value) {
  return std::erase_if(model[list], [&](Node node) { return static_cast<int>(node.value) == value; });
}

auto remove_odd(Lists& model, int list) {
  return std::erase_if(model[list], [](Node node) { return is_odd(node.value); });
}

auto unique(Lists::Nodes& nodes, auto same) {
  const auto end =
      std::unique(nodes.begin(), nodes.end(), [&](Node a, Node b) { return same(a.value, b.value); });
  const auto removed = nodes.end() - end;
  nodes.erase(end, nodes.end());
  return removed;
}

void sort(Lists::Nodes& nodes, auto before) {
  std::stable_sort(nodes.begin(), nodes.end(), [&](Node a, Node b) { return before(a.value, b.value); });
}

void merge(Lists::Nodes& nodes, Lists::Nodes& others, auto before) {
  nodes.insert(nodes.end(), others.begin(), others.end());
  others.clear();
  sort(nodes, before);
}

}  // namespace effect

struct StdList {
  static constexpr Shape shape{
      .capacity = 16, .lists = 2, .value_bits = kValueBits, .when_full = WhenFull::grow};
  using List = std::list<int>;

  // A handle is an element's address.
  int* entry(int list, int index) { return &*std::next(lists[list].begin(), index); }
  auto size(int list) const { return lists[list].size(); }
  int value(int* node) const { return *node; }

  // `entry` only follows the links forward.
  bool invariant() const {
    return std::ranges::all_of(lists, [](const List& list) {
      auto at = list.end();
      for (std::size_t step = 0; step <= list.size(); ++step, ++at) {
        if (std::prev(std::next(at)) != at) return false;
      }
      return at == list.end();
    });
  }

  List::iterator iterator_to(int list, int* node) {
    return std::ranges::find_if(lists[list], [&](int& element) { return &element == node; });
  }
  int* node_or_null(int list, List::iterator at) { return at == lists[list].end() ? nullptr : &*at; }

  static void listcheck_operations(Operations<StdList>& ops) {
    add_insertions(ops);
    add_assignments(ops);
    add_removals(ops);
    add_rearrangements(ops);
  }

  static void add_insertions(Operations<StdList>& ops) {
    ops.add("push_front", does::push_front, [](StdList& s, int list, int value) {
      s.lists[list].push_front(value);
      return &s.lists[list].front();
    });
    ops.add("push_back", does::push_back, [](StdList& s, int list, int value) {
      s.lists[list].push_back(value);
      return &s.lists[list].back();
    });
    ops.add("emplace_front", does::push_front,
            [](StdList& s, int list, int value) { return &s.lists[list].emplace_front(value); });
    ops.add("emplace_back", does::push_back,
            [](StdList& s, int list, int value) { return &s.lists[list].emplace_back(value); });
    ops.add("emplace", does::insert_before, [](StdList& s, int list, int* at, int value) {
      return &*s.lists[list].emplace(s.iterator_to(list, at), value);
    });
    ops.add("insert", does::insert_before, [](StdList& s, int list, int* at, int value) {
      return &*s.lists[list].insert(s.iterator_to(list, at), value);
    });
    ops.add(
        "insert_copies", takes(a_list, a_place, a_count, a_value),
        [](StdList& s, int list, int place, int count, int value) {
          return s.node_or_null(list, s.lists[list].insert(at_place(s.lists[list], place), count, value));
        },
        [](Lists& model, int list, int place, int count, int value) {
          return effect::insert(model, list, place, effect::Values(count, value));
        });
    ops.add(
        "insert_range", takes(a_list, a_place, a_count),
        [](StdList& s, int list, int place, int count) {
          return s.node_or_null(list,
                                s.lists[list].insert(at_place(s.lists[list], place), kSome, kSome + count));
        },
        [](Lists& model, int list, int place, int count) {
          return effect::insert(model, list, place, effect::Values(kSome, kSome + count));
        });
    ops.add(
        "insert_braced", takes(a_list, a_place, a_value),
        [](StdList& s, int list, int place, int value) {
          return &*s.lists[list].insert(at_place(s.lists[list], place), {value, after(value)});
        },
        [](Lists& model, int list, int place, int value) {
          return effect::insert(model, list, place, {value, after(value)});
        });
    ops.add(
        "resize", takes(a_list, a_number("size", 0, 10)),
        [](StdList& s, int list, int size) { s.lists[list].resize(size); },
        [](Lists& model, int list, int size) { effect::resize(model, list, size, 0); });
    ops.add(
        "resize_with", takes(a_list, a_number("size", 0, 10), a_value),
        [](StdList& s, int list, int size, int value) { s.lists[list].resize(size, value); }, effect::resize);
  }

  static void add_assignments(Operations<StdList>& ops) {
    const auto assign_two = [](Lists& model, int list, int value) {
      effect::assign(model, list, {value, after(value)});
    };
    ops.add(
        "assign_copies", takes(a_list, a_count, a_value),
        [](StdList& s, int list, int count, int value) { s.lists[list].assign(count, value); },
        [](Lists& model, int list, int count, int value) {
          effect::assign(model, list, effect::Values(count, value));
        });
    ops.add(
        "assign_range", takes(a_list, a_count),
        [](StdList& s, int list, int count) { s.lists[list].assign(kSome, kSome + count); },
        [](Lists& model, int list, int count) {
          effect::assign(model, list, effect::Values(kSome, kSome + count));
        });
    ops.add(
        "assign_braced", takes(a_list, a_value),
        [](StdList& s, int list, int value) {
          s.lists[list].assign({value, after(value)});
        },
        assign_two);
    ops.add(
        "set_to_braced", takes(a_list, a_value),
        [](StdList& s, int list, int value) {
          s.lists[list] = {value, after(value)};
        },
        assign_two);
    ops.add(
        "copy_assign", takes(a_list("from"), a_list("to")),
        [](StdList& s, int from, int to) { s.lists[to] = s.lists[from]; },
        [](Lists& model, int from, int to) {
          effect::Values values;
          for (const Node node : model[from]) values.push_back(static_cast<int>(node.value));
          effect::assign(model, to, values);
        });
    ops.add(
        "move_assign", takes(a_list("from"), another_list),
        [](StdList& s, int from, int to) { s.lists[to] = std::move(s.lists[from]); },
        [](Lists& model, int from, int to) { model[to] = std::exchange(model[from], {}); });
    ops.add("move_construct", does::splice, [](StdList& s, int from, int list) {
      s.lists[list].splice(s.lists[list].end(), List(std::move(s.lists[from])));
    });
  }

  static void add_removals(Operations<StdList>& ops) {
    const auto has_nodes = [](const Lists& model, int list) { return !model[list].empty(); };
    ops.add("pop_front", does::pop_front, [](StdList& s, int list) { s.lists[list].pop_front(); })
        .when(has_nodes);
    ops.add("pop_back", does::pop_back, [](StdList& s, int list) { s.lists[list].pop_back(); })
        .when(has_nodes);
    ops.add("clear", does::clear, [](StdList& s, int list) { s.lists[list].clear(); });
    // Both answer with the node that followed.
    ops.add(
        "erase", takes(a_list, a_node),
        [](StdList& s, int list, int* node) {
          return s.node_or_null(list, s.lists[list].erase(s.iterator_to(list, node)));
        },
        [](Lists& model, int list, Node node) { return effect::erase(model, list, node, node); });
    ops.add(
        "erase_range", takes(a_list, a_range),
        [](StdList& s, int list, int* first, int* last) {
          const auto end = std::next(s.iterator_to(list, last));
          return s.node_or_null(list, s.lists[list].erase(s.iterator_to(list, first), end));
        },
        effect::erase);
    // These answer with how many went.
    ops.add(
        "remove", takes(a_list, a_value),
        [](StdList& s, int list, int value) { return s.lists[list].remove(value); }, effect::remove_equal);
    ops.add(
        "std::erase", takes(a_list, a_value),
        [](StdList& s, int list, int value) { return std::erase(s.lists[list], value); },
        effect::remove_equal);
    ops.add(
        "remove_if", takes(a_list), [](StdList& s, int list) { return s.lists[list].remove_if(is_odd); },
        effect::remove_odd);
    ops.add(
        "std::erase_if", takes(a_list),
        [](StdList& s, int list) { return std::erase_if(s.lists[list], is_odd); }, effect::remove_odd);
    ops.add(
        "unique", takes(a_list), [](StdList& s, int list) { return s.lists[list].unique(); },
        [](Lists& model, int list) { return effect::unique(model[list], std::equal_to{}); });
    ops.add(
        "unique_by", takes(a_list), [](StdList& s, int list) { return s.lists[list].unique(same_parity); },
        [](Lists& model, int list) { return effect::unique(model[list], same_parity); });
  }

  static void add_rearrangements(Operations<StdList>& ops) {
    ops.add("swap", does::swap_lists,
            [](StdList& s, int from, int list) { s.lists[list].swap(s.lists[from]); });
    ops.add("std::swap", does::swap_lists,
            [](StdList& s, int from, int list) { std::swap(s.lists[list], s.lists[from]); });
    ops.add("splice", does::splice_before, [](StdList& s, int from, int list, int* at) {
      s.lists[list].splice(s.iterator_to(list, at), s.lists[from]);
    });
    ops.add("splice_one", does::move_before, [](StdList& s, int* node, int from, int list, int* at) {
      s.lists[list].splice(s.iterator_to(list, at), s.lists[from], s.iterator_to(from, node));
    });
    ops.add(
           "splice_range", takes(a_list("from"), a_range, a_list("to"), a_place),
           [](StdList& s, int from, int* first, int* last, int to, int place) {
             s.lists[to].splice(at_place(s.lists[to], place), s.lists[from], s.iterator_to(from, first),
                                std::next(s.iterator_to(from, last)));
           },
           [](Lists& model, int from, Node first, Node last, int to, int place) {
             const Node at = effect::node_or_null(model[to], at_place(model[to], place));
             const Lists::Nodes moved(model.find(first), model.find(last) + 1);
             effect::erase(model, from, first, last);
             model[to].insert(at ? model.find(at) : model[to].end(), moved.begin(), moved.end());
           })
        .when([](const Lists& model, int from, Node first, Node last, int to, int place) {
          const auto at = at_place(model[to], place);
          return from != to || at < model.find(first) || at > model.find(last);
        });
    ops.add("reverse", does::reverse, [](StdList& s, int list) { s.lists[list].reverse(); });
    ops.add("sort", does::sort, [](StdList& s, int list) { s.lists[list].sort(); });
    ops.add(
        "sort_by", takes(a_list), [](StdList& s, int list) { s.lists[list].sort(std::greater{}); },
        [](Lists& model, int list) { effect::sort(model[list], std::greater{}); });
    // A merge needs sorted lists. Waiting for them with when() would try few but short ones.
    ops.add(
        "merge", takes(a_list("from"), another_list),
        [](StdList& s, int from, int to) {
          for (const int list : {from, to}) s.lists[list].sort();
          s.lists[to].merge(s.lists[from]);
        },
        [](Lists& model, int from, int to) { effect::merge(model[to], model[from], std::less{}); });
    ops.add(
        "merge_by", takes(a_list("from"), another_list),
        [](StdList& s, int from, int to) {
          for (const int list : {from, to}) s.lists[list].sort(std::greater{});
          s.lists[to].merge(s.lists[from], std::greater{});
        },
        [](Lists& model, int from, int to) { effect::merge(model[to], model[from], std::greater{}); });
  }

  static constexpr int kSome[] = {5, 2, 7, 2};
  List lists[2];
};

}  // namespace

LISTCHECK_SUBJECT(StdList, "std-list", "std::list<int>");
