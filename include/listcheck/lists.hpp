// The model, as the effect of an operation of your own sees it. docs/own-operations.md is the manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <new>
#include <type_traits>
#include <vector>

namespace listcheck {

namespace detail {
class Draft;
}

// What a sequence holds, and what a table holds by key.
using Values = std::vector<std::uint64_t>;
using Entries = std::map<std::uint64_t, std::uint64_t>;

// Each list is a plain vector, to edit at will. A node that is left in none of them has been freed.
class Lists {
 public:
  // Copies of a node are equal, whatever their values. One that is default constructed is null.
  class Node {
   public:
    std::uint64_t value = 0;
    std::uint64_t key = 0;  // in a map

    explicit operator bool() const { return identity_ != 0; }
    bool operator==(const Node& other) const { return identity_ == other.identity_; }

   private:
    friend class detail::Draft;
    std::uint64_t identity_ = 0;
  };
  using Nodes = std::vector<Node>;

  Lists(const Lists&) = delete;
  Lists& operator=(const Lists&) = delete;

  // A pool has the one list 0, and a map one for each bucket.
  Nodes& operator[](int list);
  const Nodes& operator[](int list) const;

  // Where a node is now. Both throw if it is in no list.
  int list_of(Node node) const;
  Nodes::iterator find(Node node);
  Nodes::const_iterator find(Node node) const;

  // A node that the call allocates, to put in a list.
  Node make(std::uint64_t value);

  // State of your own, such as a cursor. It begins each trace as State{}. Every effect must ask for one type.
  template <class State>
  State& state() {
    static_assert(
        std::is_trivially_copyable_v<State> && alignof(State) <= alignof(std::uint64_t),
        "listcheck: the model's state must be plain data, such as numbers, nodes and arrays of them");
    bool is_new = false;
    void* bytes = state_bytes(sizeof(State), is_new);
    return is_new ? *new (bytes) State{} : *static_cast<State*>(bytes);
  }
  template <class State>
  const State& state() const {
    return const_cast<Lists*>(this)->state<State>();
  }

 private:
  friend class detail::Draft;
  explicit Lists(detail::Draft& draft) : draft_(draft) {}
  void* state_bytes(std::size_t size, bool& is_new);

  detail::Draft& draft_;
};

}  // namespace listcheck
