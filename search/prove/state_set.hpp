#pragma once

#include <atomic>

#include "search/prove/state_record.hpp"

namespace listcheck::detail {

// Every state found, whole and in the order found, so that it is also the search's queue. A hash only says
// where to look: states are compared byte for byte.
//
// The parent adds to it while its children read it. A child may miss a state that is there, which the parent
// then turns away, but never finds one that is not.
class StateSet {
 public:
  using Hash = std::uint64_t (*)(std::span<const std::uint8_t> bytes);
  enum class Added : std::uint8_t { done, known, too_many, too_large };

  // It holds no more than `most_states`, in no more than `budget` bytes. Throws SystemError.
  StateSet(std::uint64_t most_states, std::uint64_t budget, Hash hash = nullptr);
  StateSet(const StateSet&) = delete;
  StateSet& operator=(const StateSet&) = delete;
  ~StateSet();

  // In a child, so that a wild subject cannot damage the proof.
  void make_read_only() const;
  std::uint64_t hash_of(StateBytes state) const { return hash_(state.counted_part()); }
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&slots_[hash & mask_->load()]); }
  bool contains(StateBytes state, std::uint64_t hash) const { return find(state, hash).is_known; }
  StateRecord operator[](StateId id) const { return StateRecord(records_ + id); }

  // The rest is for the parent.
  Added add(const StateRecord& record, std::uint64_t hash);
  StateId after(StateId id) const { return id + (*this)[id].bytes().size(); }
  StateId end() const { return end_; }
  // Those that differ in their counted part.
  std::uint64_t states() const { return states_; }
  std::uint64_t records() const { return record_count_; }
  std::uint64_t bytes() const { return end_ + (mask_->load() + 1) * sizeof(Entry); }
  // From the first state. Its names are loose.
  Steps path_to(StateId id) const;

 private:
  // 0, or the top of a hash above a StateId plus one.
  using Entry = std::atomic<std::uint64_t>;
  struct Found {
    bool is_known = false;
    bool is_counted = false;
    std::uint64_t vacancy = 0;
  };

  Found find(StateBytes state, std::uint64_t hash) const;
  void grow();

  Hash hash_;
  std::uint64_t most_states_;
  std::uint64_t budget_;
  std::size_t mapped_bytes_;
  void* mapping_;
  Entry* mask_;
  Entry* slots_;
  std::uint8_t* records_;

  StateId end_ = 0;
  std::uint64_t states_ = 0;
  std::uint64_t record_count_ = 0;
};

}  // namespace listcheck::detail
