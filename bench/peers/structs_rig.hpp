#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "bench/peers/move.hpp"

extern "C" {
#include "bench/structs/jobs.h"
}

namespace bench {

struct StructsModel {
  enum Kind : std::uint8_t { front, back, after, remove, kKinds };
  static constexpr int kCapacity = JOBS, kPickBytes = 2, kArgumentBytes = 2;
  static constexpr Mix kRising{front, front, front, front, back,   back,   back,   back,
                               after, after, after, after, remove, remove, remove, remove};
  static constexpr Mix kFalling{front,  back,   after,  after,  remove, remove, remove, remove,
                                remove, remove, remove, remove, remove, remove, remove, remove};

  StructsModel() : idle(kCapacity), tickets(kCapacity) { std::iota(idle.rbegin(), idle.rend(), 0); }

  int live() const { return kCapacity - static_cast<int>(idle.size()); }
  static int list_of(Move move) { return move.pick % QUEUES; }
  unsigned place_of(Move move) const {
    return move.pick / QUEUES % static_cast<unsigned>(lists[list_of(move)].size());
  }
  bool allows(Move move) const { return move.kind <= back || !lists[list_of(move)].empty(); }

  int apply(Move move) {
    std::vector<std::uint16_t>& list = lists[list_of(move)];
    if (move.kind == remove) {
      const auto place = list.begin() + place_of(move);
      idle.push_back(*place);
      list.erase(place);
      return kNothing;
    }
    if (idle.empty()) return kNothing;
    const std::uint16_t index = idle.back();
    idle.pop_back();
    tickets[index] = static_cast<std::uint16_t>(move.argument);
    list.insert(move.kind == front  ? list.begin()
                : move.kind == back ? list.end()
                                    : list.begin() + place_of(move) + 1,
                index);
    return index;
  }

  std::array<std::vector<std::uint16_t>, QUEUES> lists;
  std::vector<std::uint16_t> idle;  // the next to be used is last
  std::vector<std::uint16_t> tickets;
};

class StructsRig {
 public:
  using Model = StructsModel;

  StructsRig() { jobs_init(); }

  static int make(Move move, const Model& model) {
    const int list = Model::list_of(move);
    job* const chosen = move.kind == Model::front  ? nullptr
                        : move.kind == Model::back ? queues[list].last
                                                   : &jobs[model.lists[list][model.place_of(move)]];
    if (move.kind == Model::remove) {
      job_remove(list, chosen);
      return kNothing;
    }
    const job* const made = job_insert(list, chosen, move.argument & 0xFFFF);
    return made == nullptr ? kNothing : static_cast<int>(made - jobs);
  }

  static bool matches(const Model& model) {
    for (int list = 0; list < QUEUES; ++list) {
      const job *before = nullptr, *node = queues[list].first;
      for (const std::uint16_t index : model.lists[list]) {
        if (node != &jobs[index] || node->prev != before || node->ticket != model.tickets[index])
          return false;
        before = std::exchange(node, node->next);
      }
      if (node != nullptr || queues[list].last != before) return false;
    }
    const job* node = idle_jobs;
    for (auto index = model.idle.rbegin(); index != model.idle.rend(); ++index, node = node->next) {
      if (node != &jobs[*index]) return false;
    }
    return node == nullptr;
  }
};

}  // namespace bench
