// Adapters as the first release takes them. Between them they have every operation that it has.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <listcheck/listcheck.hpp>

namespace {

// A subject that wears out fails once each of its operations has run, so its crash file holds them all.
template <int kOperations, bool kWearsOut>
struct Wear {
  void use(int operation) { used |= 1U << operation; }
  bool is_fine() const { return !kWearsOut || used != (1U << kOperations) - 1; }
  unsigned used = 0;
};

// Lists as arrays of the caller's nodes.
template <bool kWearsOut>
struct Rows {
  static constexpr listcheck::Shape shape{.capacity = 8,
                                          .lists = 3,
                                          .first = 1,
                                          .tolerates = listcheck::Misuse::null,
                                          .value_bits = 16,
                                          .caller_nodes = true};

  void push_front(int list, int value, int node) { add(0, list, 0, value, node); }
  void push_back(int list, int value, int node) { add(1, list, sizes[list], value, node); }
  void insert_sorted(int list, int value, int node) {
    int place = 0;
    while (place < sizes[list] && values[rows[list][place]] <= value) ++place;
    add(2, list, place, value, node);
  }
  void insert_before(int list, int at, int value, int node) { add(3, list, place_of(list, at), value, node); }
  void insert_after(int list, int at, int value, int node) {
    add(4, list, place_of(list, at) + 1, value, node);
  }
  void remove(int list, int node) { take(5, list, place_of(list, node)); }
  int pop_front(int list) { return take(6, list, 0); }
  int pop_back(int list) { return take(7, list, sizes[list] - 1); }
  void clear(int list) {
    wear.use(8);
    sizes[list] = 0;
  }
  void move_front(int node, int from, int list) {
    take(9, from, place_of(from, node));
    add(9, list, 0, values[node], node);
  }
  void move_back(int node, int from, int list) {
    take(10, from, place_of(from, node));
    add(10, list, sizes[list], values[node], node);
  }
  void splice(int from, int list) {
    while (const int node = take(11, from, 0)) add(11, list, sizes[list], values[node], node);
  }
  int find(int list, int value) {
    wear.use(12);
    for (int place = 0; place < sizes[list]; ++place) {
      if (values[rows[list][place]] == value) return rows[list][place];
    }
    return 0;
  }
  void remove_if(int list, int value) {
    for (int place = sizes[list] - 1; place >= 0; --place) {
      if (values[rows[list][place]] == value) take(13, list, place);
    }
  }

  int size(int list) const { return sizes[list]; }
  int entry(int list, int index) const { return rows[list][index]; }
  int value(int node) const { return values[node]; }
  bool invariant() const { return wear.is_fine(); }

  void add(int operation, int list, int place, int value, int node) {
    wear.use(operation);
    for (int index = sizes[list]++; index > place; --index) rows[list][index] = rows[list][index - 1];
    rows[list][place] = node;
    values[node] = value;
  }
  int take(int operation, int list, int place) {
    if (place < 0 || place >= sizes[list]) return 0;
    wear.use(operation);
    const int node = rows[list][place];
    for (--sizes[list]; place < sizes[list]; ++place) rows[list][place] = rows[list][place + 1];
    return node;
  }
  int place_of(int list, int node) const {
    int place = 0;
    while (place < sizes[list] && rows[list][place] != node) ++place;
    return place;
  }

  int rows[3][8]{};
  int sizes[3]{};
  int values[9]{};
  Wear<14, kWearsOut> wear;
};

template <bool kWearsOut>
struct Slots {
  static constexpr listcheck::Shape shape{
      .capacity = 4, .first = 1, .tolerates = listcheck::Misuse::free_node | listcheck::Misuse::null};

  int alloc() {
    for (int node = 1; node <= 4; ++node) {
      if (!is_used[node]) return is_used[node] = true, node;
    }
    wear.use(0);
    return 0;
  }
  void free(int node) {
    wear.use(node == 0 ? 1 : is_used[node] ? 2 : 3);
    is_used[node] = false;
  }

  bool used(int node) const { return is_used[node]; }
  bool invariant() const { return wear.is_fine(); }

  bool is_used[5]{};
  Wear<4, kWearsOut> wear;
};

template <bool kWearsOut>
struct Table {
  static constexpr listcheck::Shape shape{
      .capacity = 4, .first = 1, .duplicates = listcheck::Duplicates::replace, .key_bits = 32};

  int insert(std::uint32_t key, int value) {
    wear.use(0);
    int node = node_of(key);
    for (int spare = 4; node == 0 && spare > 0; --spare) node = is_used[spare] ? 0 : spare;
    if (node != 0) is_used[node] = true, keys[node] = key, values[node] = value;
    return node;
  }
  int find(std::uint32_t key) { return wear.use(1), node_of(key); }
  int remove(std::uint32_t key) { return take(2, node_of(key)); }
  bool destroy(std::uint32_t key) { return take(3, node_of(key)) != 0; }
  void remove_if(int value) {
    for (int node = 1; node <= 4; ++node) take(4, values[node] == value ? node : 0);
  }
  void clear() {
    for (int node = 1; node <= 4; ++node) take(5, node);
  }
  void iterate(auto visit) {
    wear.use(6);
    for (int node = 1; node <= 4; ++node) {
      if (is_used[node]) visit(node);
    }
  }

  bool used(int node) const { return is_used[node]; }
  std::uint32_t key(int node) const { return keys[node]; }
  int value(int node) const { return values[node]; }
  bool invariant() const { return wear.is_fine(); }

  int node_of(std::uint32_t key) const {
    for (int node = 1; node <= 4; ++node) {
      if (is_used[node] && keys[node] == key) return node;
    }
    return 0;
  }
  int take(int operation, int node) {
    if (!is_used[node]) return 0;
    wear.use(operation);
    is_used[node] = false;
    return node;
  }

  bool is_used[5]{};
  std::uint32_t keys[5]{};
  int values[5]{};
  Wear<7, kWearsOut> wear;
};

struct Stack {
  static constexpr listcheck::Shape shape{.capacity = 4, .first = 1};

  int push_front(int, int) { return top == 4 ? 0 : ++top; }
  int pop_front(int) { return top == 0 ? 0 : top--; }
  int head(int) const { return top; }
  static int next(int node) { return node - 1; }

  int top = 0;
};

// Members of the user's own, with the parameters that such operations would have. They must never be called.
struct Helpers : Stack {
  void sort(int) { std::abort(); }
  void swap(int, int) { std::abort(); }
  void swap(int, int, int) { std::abort(); }
  void reverse(int) { std::abort(); }
};

// With other parameters, they must still compile.
struct OtherHelpers : Stack {
  static void sort(int* first, int* last) { std::sort(first, last); }
  void swap(OtherHelpers& other) { std::swap(top, other.top); }
  bool reverse = false;
};

}  // namespace

LISTCHECK_SUBJECT(Rows<false>, "rows", "every operation of lists");
LISTCHECK_SUBJECT(Slots<false>, "slots", "every operation of a pool");
LISTCHECK_SUBJECT(Table<false>, "table", "every operation of a map");
LISTCHECK_SUBJECT(Helpers, "helpers");
LISTCHECK_SUBJECT(OtherHelpers, "helpers/other");
LISTCHECK_FAULTY_SUBJECT(Rows<true>, "rows/wears-out");
LISTCHECK_FAULTY_SUBJECT(Slots<true>, "slots/wears-out");
LISTCHECK_FAULTY_SUBJECT(Table<true>, "table/wears-out");
