// A native subject with every operation of `lists`, in any shape, and with one fault at a time. It keeps
// plain sequences and writes all its links anew after each operation, so it shares no logic with the checker.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <listcheck/listcheck.hpp>
#include <vector>

namespace listcheck::detail {

enum class Spare : std::uint8_t { flagged, listed, stacked, supplied };

struct Style {
  Links links = Links::linear;
  Spare spare = Spare::flagged;
  Reuse reuse = Reuse::any;
  bool is_array = false;
  bool has_headers = false;  // null depends on the list
  bool gives_nodes = true;   // otherwise a new node is recognised from the links
  Order order = Order::ascending;
  Ties ties = Ties::after;
  std::uint32_t capacity = 9;
  bool has_invariant = true;  // without, the steps of a small one are lean
  bool is_computed = false;   // a value is not its plain bytes
};

// What the checker reads. Handles are 1 to the capacity; 0 is null, and reserved.
template <std::uint32_t kCapacity>
struct ShowcaseMemory {
  using Cell = std::conditional_t<(kCapacity < 200), std::uint8_t, std::uint16_t>;
  using Column = std::array<Cell, kCapacity + 1>;

  Column next, prev, value, used, free_entry;
  std::array<Column, 3> entry;
  std::array<Cell, 3> head, tail, size;
  Cell live, free_head, free_tail, free_size;
};

template <Style kStyle = Style{}>
class Showcase {
  static constexpr int kCapacity = kStyle.capacity;
  static constexpr bool kIsSupplied = kStyle.spare == Spare::supplied;
  static constexpr bool kIsLinked = !kStyle.is_array;
  static constexpr bool kIsListed = kStyle.spare == Spare::listed;
  static constexpr bool kIsStacked = kStyle.spare == Spare::stacked;
  static constexpr int kValueFlip = kStyle.is_computed ? 1 : 0;

 public:
  static constexpr Shape shape{.capacity = kCapacity,
                               .lists = 3,
                               .first = 1,
                               .links = kStyle.links,
                               .order = kStyle.order,
                               .ties = kStyle.ties,
                               .reuse = kStyle.reuse,
                               .caller_nodes = kIsSupplied};

  // Runs after each operation, with its name and the node that it is about to give.
  static inline std::function<void(Showcase&, std::string_view, int&)> fault;

  void init() {
    for (int node = 1; node <= kCapacity; ++node) spare_.push_back(node);
    finish("init", 0);
  }

  auto push_front(int list, int value, int node = 0) { return add("push_front", list, 0, value, node); }
  auto push_back(int list, int value, int node = 0) {
    return add("push_back", list, length(list), value, node);
  }
  auto insert_before(int list, int at, int value, int node = 0) {
    return add("insert_before", list, place(list, at), value, node);
  }
  auto insert_after(int list, int at, int value, int node = 0) {
    return add("insert_after", list, place(list, at) + 1, value, node);
  }
  auto insert_sorted(int list, int value, int node = 0) {
    const int sign = kStyle.order == Order::ascending ? 1 : -1;
    const int least_gap = kStyle.ties == Ties::after ? 1 : 0;
    int at = 0;
    while (at < length(list) && sign * (this->value(lists_[list][at]) - value) < least_gap) ++at;
    return add("insert_sorted", list, at, value, node);
  }

  void remove(int list, int node) { finish("remove", release(list, place(list, node))); }
  int pop_front(int list) { return finish("pop_front", length(list) == 0 ? 0 : release(list, 0), list); }
  int pop_back(int list) {
    return finish("pop_back", length(list) == 0 ? 0 : release(list, length(list) - 1), list);
  }
  void clear(int list) {
    while (length(list) != 0) release(list, 0);
    finish("clear", 0);
  }
  void remove_if(int list, int value) {
    for (int at = 0; at < length(list);) this->value(lists_[list][at]) == value ? release(list, at) : ++at;
    finish("remove_if", 0);
  }
  void move_front(int node, int from, int list) {
    std::erase(lists_[from], node);
    lists_[list].insert(lists_[list].begin(), node);
    finish("move_front", node);
  }
  void move_back(int node, int from, int list) {
    std::erase(lists_[from], node);
    lists_[list].push_back(node);
    finish("move_back", node);
  }
  void splice(int from, int list) {
    for (const int node : std::exchange(lists_[from], {})) lists_[list].push_back(node);
    finish("splice", 0);
  }
  int find(int list, int value) {
    const auto found = std::find_if(lists_[list].begin(), lists_[list].end(),
                                    [&](int node) { return this->value(node) == value; });
    return finish("find", found == lists_[list].end() ? 0 : *found, list);
  }

  static auto reserved() { return std::array{0}; }
  static int null(int list) requires(kStyle.has_headers) { return end_of(list); }
  int value(int node) const { return memory.value[node] ^ kValueFlip; }
  auto used(int node) const requires(kStyle.spare == Spare::flagged) { return memory.used[node]; }
  auto next(int node) const requires kIsLinked { return memory.next[node]; }
  auto prev(int node) const requires kIsLinked { return memory.prev[node]; }
  auto head(int list) const requires kIsLinked { return memory.head[list]; }
  auto tail(int list) const requires kIsLinked { return memory.tail[list]; }
  auto entry(int list, int index) const requires(!kIsLinked) { return memory.entry[list][index]; }
  auto size(int list) const { return memory.size[list]; }
  auto live_count() const { return memory.live; }
  auto free_head() const requires kIsListed { return memory.free_head; }
  auto free_tail() const requires kIsListed { return memory.free_tail; }
  auto free_entry(int index) const requires kIsStacked { return memory.free_entry[index]; }
  auto free_size() const requires(kIsListed || kIsStacked) { return memory.free_size; }
  bool invariant() const requires(kStyle.has_invariant) { return is_content; }

  int length(int list) const { return static_cast<int>(lists_[list].size()); }

  ShowcaseMemory<kCapacity> memory{};
  bool is_content = true;

 private:
  static int end_of(int list) { return kStyle.has_headers ? 250 + list : 0; }

  int place(int list, int node) const {
    return static_cast<int>(std::find(lists_[list].begin(), lists_[list].end(), node) - lists_[list].begin());
  }

  auto add(std::string_view name, int list, int at, int value, int node) {
    if (!kIsSupplied && !spare_.empty()) node = spare_.front();
    if (node != 0) {
      std::erase(spare_, node);
      memory.value[node] = value ^ kValueFlip;
      lists_[list].insert(lists_[list].begin() + at, node);
    }
    node = finish(name, node, list);
    if constexpr (kStyle.gives_nodes) return node;
  }

  int release(int list, int at) {
    const int node = lists_[list][at];
    lists_[list].erase(lists_[list].begin() + at);
    spare_.insert(kStyle.reuse == Reuse::fifo ? spare_.end() : spare_.begin(), node);
    return node;
  }

  void write_list(int list) {
    const std::vector<int>& nodes = lists_[list];
    const int first = memory.head[list] = nodes.empty() ? end_of(list) : nodes.front();
    const int last = memory.tail[list] = nodes.empty() ? end_of(list) : nodes.back();
    memory.size[list] = nodes.size();
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      const int node = memory.entry[list][at] = nodes[at];
      memory.used[node] = 1;
      memory.next[node] = node != last ? nodes[at + 1] : kStyle.links == Links::ring ? first : end_of(list);
      memory.prev[node] = node != first ? nodes[at - 1] : kStyle.links != Links::linear ? last : end_of(list);
    }
  }

  int finish(std::string_view name, int node, int list = 0) {
    for (int each = 0; each < 3; ++each) write_list(each);
    memory.live = kCapacity - spare_.size();
    memory.free_size = spare_.size();
    memory.free_head = spare_.empty() ? 0 : spare_.front();
    memory.free_tail = spare_.empty() ? 0 : spare_.back();
    for (std::size_t at = 0; at < spare_.size(); ++at) {
      memory.used[spare_[at]] = 0;
      memory.free_entry[spare_.size() - 1 - at] = spare_[at];
      if (kIsListed) memory.next[spare_[at]] = at + 1 < spare_.size() ? spare_[at + 1] : 0;
    }
    if (fault) fault(*this, name, node);
    return node == 0 ? end_of(list) : node;
  }

  std::array<std::vector<int>, 3> lists_;
  std::vector<int> spare_;  // the next to be handed out is first
};

}  // namespace listcheck::detail
