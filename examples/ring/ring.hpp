// An intrusive ring through a header node, as kernels keep their queues. The caller owns the nodes.
#pragma once

struct Link {
  Link* next = this;
  Link* prev = this;

  bool is_alone() const { return next == this; }

  void insert_before(Link& at) {
    next = &at;
    prev = at.prev;
    prev->next = at.prev = this;
  }

  void unlink() {
    prev->next = next;
    next->prev = prev;
    next = prev = this;
  }

  // For headers: moves all of the other ring to the end of this one.
  void take_all(Link& other) {
    if (other.is_alone()) return;
    prev->next = other.next;
    other.next->prev = prev;
    prev = other.prev;
    prev->next = this;
    other.next = other.prev = &other;
  }
};
