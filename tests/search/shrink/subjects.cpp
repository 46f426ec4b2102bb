// Sound structures, each with the fault that the variable FAULT names, if any.
#include <listcheck/listcheck.hpp>

#include <cassert>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>

namespace {

std::string_view variable(const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; }

const std::string_view fault = variable("FAULT");
const int wrong_list = std::atoi(variable("LIST").data());
const bool is_slow = !variable("SLOW").empty();

// Counts a call in a byte, and crashes when that wraps.
void count(std::string_view kind, std::uint8_t& calls) {
  if (fault == kind && ++calls == 0) std::abort();
}

// Three lists. Free nodes wait in a queue, so a node is soon used again only in a pool that is nearly full.
struct Rows {
  static constexpr int kNodes = 60;
  static constexpr listcheck::Shape shape{.capacity = kNodes, .lists = 3, .first = 1};

  Rows() {
    for (int node = 1; node <= kNodes; ++node) append(kFree, node);
  }

  int push_back(int list, int value) {
    const int node = heads[kFree];
    if (node == 0) {
      count("refusals", calls);
      return 0;
    }
    if (fault == "refusals") calls = 0;
    count("allocations", calls);
    count("lives-of-a-node", by_node[node]);
    if (fault == "moves-of-a-node") by_node[node] = 0;
    unlink(kFree, node);
    append(list, node);
    total += values[node] = value;
    assert(fault != "total" || total != 900);
    assert(fault != "large-total" || total < 9000);
    assert(fault != "wrapped-total" || total % 256 != 77 || total < 256);
    return node;
  }
  void remove(int list, int node) {
    count("removals", calls);
    assert(fault != "moves-then-removal" || moves == 0 || moves % 256 != 0);
    total -= values[node];
    unlink(list, node);
    append(kFree, node);
  }
  void move_back(int node, int from, int list) {
    if (is_slow) std::this_thread::sleep_for(std::chrono::microseconds(100));
    ++moves;
    count("moves", calls);
    count("moves-of-a-node", by_node[node]);
    if (from != list) count("moves-across", calls);
    if (list == 2) count("moves-to-a-list", calls);
    unlink(from, node);
    append(list, node);
  }
  int find(int list, int value) {
    int node = heads[list];
    while (node != 0 && values[node] != value) node = links[node];
    if (node == 0) count("misses", calls);
    if (node != 0 && fault == "misses") calls = 0;
    return node;
  }
  int head(int list) const { return heads[list]; }
  int next(int node) const { return links[node]; }

 private:
  static constexpr int kFree = 3;

  int* place_of(int list, int node) {
    int* place = &heads[list];
    while (*place != node) place = &links[*place];
    return place;
  }
  void append(int list, int node) { *place_of(list, 0) = node, links[node] = 0; }
  void unlink(int list, int node) { *place_of(list, node) = links[node]; }

  int links[kNodes + 1]{}, values[kNodes + 1]{}, heads[4]{}, total = 0, moves = 0;
  std::uint8_t calls = 0, by_node[kNodes + 1]{};
};

// In list LIST, unlinking a node between two others loses those behind it.
struct Chains {
  int head(int list) const { return heads[list]; }
  int next(int node) const { return links[node]; }

 protected:
  void link(int list, int node) { links[node] = std::exchange(heads[list], static_cast<std::uint8_t>(node)); }
  void unlink(int list, int node) {
    std::uint8_t* place = &heads[list];
    while (*place != node) place = &links[*place];
    *place = list == wrong_list && place != &heads[list] && fault == "one-list" ? 0 : links[node];
  }

  std::uint8_t links[41]{}, heads[4096]{};
};

struct Wheel : Chains {
  static constexpr listcheck::Shape shape{.capacity = 40, .lists = 4096, .first = 1, .caller_nodes = true};

  void push_front(int list, int, int node) { link(list, node); }
  void remove(int list, int node) { unlink(list, node); }
};

struct Table : Chains {
  static constexpr listcheck::Shape shape{.capacity = 40, .lists = 1024, .first = 1, .key_bits = 24};

  static int bucket(int key) { return static_cast<int>(static_cast<unsigned>(key) * 2654435761U >> 22); }
  int insert(int key, int) {
    int node = 1;
    while (node <= 40 && is_live[node]) ++node;
    if (node > 40) return 0;
    is_live[node] = true, keys[node] = key, hits[node] = 0;
    link(bucket(key), node);
    return node;
  }
  int find(int key) {
    const int node = seek(key);
    if (node != 0) count("hits-of-a-key", hits[node]);
    return node;
  }
  int remove(int key) {
    const int node = seek(key);
    if (node == 0) return 0;
    count("removals-from-a-bucket", removals[bucket(key)]);
    unlink(bucket(key), node);
    is_live[node] = false;
    return node;
  }

 private:
  int seek(int key) const {
    int node = heads[bucket(key)];
    while (node != 0 && keys[node] != key) node = links[node];
    return node;
  }

  int keys[41]{};
  bool is_live[41]{};
  std::uint8_t hits[41]{}, removals[1024]{};
};

// A queue whose start moves on at each pop, and at each rotation of a full one. Only a pop may wrap it.
struct Ring {
  static constexpr int kNodes = 6;
  static constexpr listcheck::Shape shape{.capacity = kNodes, .first = 1, .caller_nodes = true};

  void push_back(int, int, int node) { cells[(start + length++) % kNodes] = node; }
  int pop_front(int) {
    if (length == 0) return 0;
    assert(fault != "start" || start < kNodes);
    const int node = cells[start % kNodes];
    start = (start + 1) % kNodes, --length;
    return node;
  }
  void move_back(int, int, int) { start = start % kNodes + 1; }
  bool admits(const listcheck::Context& call) const {
    return call.operation != "move_back" || (length == kNodes && static_cast<int>(call.node) == entry(0, 0));
  }
  int size(int) const { return length; }
  int entry(int, int index) const { return cells[(start + index) % kNodes]; }

  int cells[kNodes]{}, start = 0, length = 0;
};

}  // namespace

LISTCHECK_SUBJECT(Rows, "rows");
LISTCHECK_SUBJECT(Wheel, "wheel");
LISTCHECK_SUBJECT(Table, "table");
LISTCHECK_SUBJECT(Ring, "ring");
