#pragma once

#include <listcheck/listcheck.hpp>

#include "ring.hpp"

struct Task : Link {
  int priority = 0;
};

struct Queues {
  static constexpr listcheck::Shape shape{.capacity = 32, .lists = 2, .caller_nodes = true};

  // The nodes to supply, and what ends each list: its own header.
  Link* handle(int index) { return &tasks[index]; }
  Link* null(int list) { return &headers[list]; }

  void push_back(int list, int value, Link* node) { insert_before(list, &headers[list], value, node); }
  void push_front(int list, int value, Link* node) { insert_before(list, headers[list].next, value, node); }
  void insert_before(int /*list*/, Link* at, int value, Link* node) {
    static_cast<Task*>(node)->priority = value;
    node->insert_before(*at);
  }
  void remove(int /*list*/, Link* node) { node->unlink(); }
  void splice(int from, int list) { headers[list].take_all(headers[from]); }

  Link* head(int list) const { return headers[list].next; }
  Link* tail(int list) const { return headers[list].prev; }
  Link* next(Link* node) const { return node->next; }
  Link* prev(Link* node) const { return node->prev; }
  int value(Link* node) const { return static_cast<Task*>(node)->priority; }
  bool used(Link* node) const { return !node->is_alone(); }

  Link headers[2];
  Task tasks[32];
};
