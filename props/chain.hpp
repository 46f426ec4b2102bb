#pragma once

#include <vector>

#include "props/finding.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// What a list, or the free list or stack, holds when it is read from its start.
struct Chain {
  enum class End : std::uint8_t {
    proper,
    wild,      // at a handle that is no usable node
    stranger,  // at a free node, or in the free list at a live one
    repeat,    // at a node that it had passed
    overlong,  // an array whose size is above the capacity
  };

  std::vector<Slot> nodes;
  std::vector<Cell> links;  // the cell that named each node, and one more for the end
  End end = End::proper;
  Word last_link = 0;  // what that last cell holds
};

// Follows links without ever reading a node that has no business there.
class ChainReader {
 public:
  // In the middle of a call, the model does not say which nodes are live.
  enum class Strangers : std::uint8_t { refused, followed };

  ChainReader(Subject& subject, const Reference& reference, Strangers strangers = Strangers::refused);

  // The model's own sequence where nothing describes the order.
  const Chain& list(std::uint32_t list);
  const Chain& free_nodes();
  const Chain& last() const { return chain_; }

 private:
  void start();
  bool enter(Cell cell, Word handle, bool wants_live);
  void read_array(Field entry, std::uint32_t base, Word size, bool wants_live);
  void read_links(Cell head, Word first, Field link, Word null, bool is_ring, bool wants_live);

  Subject& subject_;
  const Reference& reference_;
  Strangers strangers_;
  Chain chain_;
  std::vector<bool> passed_;
};

}  // namespace listcheck::detail
