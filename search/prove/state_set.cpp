#include "search/prove/state_set.hpp"

#include <sys/mman.h>

#include <cerrno>

#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kFirstSlots = 256;
constexpr std::size_t kLookAhead = 16;

std::uint64_t usual_hash(std::span<const std::uint8_t> bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

constexpr std::uint64_t entry_of(StateId id, std::uint64_t hash) { return (hash & ~kNoState) | (id + 1); }

}  // namespace

StateSet::StateSet(std::uint64_t most_states, std::uint64_t budget, Hash hash)
    : hash_(hash != nullptr ? hash : usual_hash), most_states_(most_states), budget_(budget) {
  // The table and the records could each take most of the budget. Only the pages that get used cost memory.
  const std::size_t slots = budget / sizeof(Entry) + kFirstSlots;
  mapped_bytes_ = (1 + slots) * sizeof(Entry) + budget;
  mapping_ = ::mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw SystemError(std::string("cannot set memory aside for the states; try a smaller --memory: ") +
                      std::strerror(errno));
  }
  mask_ = static_cast<Entry*>(mapping_);
  slots_ = mask_ + 1;
  records_ = reinterpret_cast<std::uint8_t*>(slots_ + slots);
  *mask_ = kFirstSlots - 1;
}

StateSet::~StateSet() { ::munmap(mapping_, mapped_bytes_); }

void StateSet::make_read_only() const { ::mprotect(mapping_, mapped_bytes_, PROT_READ); }

// States with the same counted part have the same hash, so this meets them all.
StateSet::Found StateSet::find(StateBytes state, std::uint64_t hash) const {
  Found found;
  const std::uint64_t mask = mask_->load();
  for (std::uint64_t probes = 0; probes <= mask; ++probes) {
    found.vacancy = (hash + probes) & mask;
    const std::uint64_t entry = slots_[found.vacancy].load(std::memory_order_acquire);
    if (entry == 0) break;
    if (((entry ^ hash) & ~kNoState) != 0) continue;
    const StateBytes other = (*this)[(entry & kNoState) - 1].state();
    if (are_same(other.all, state.all)) return {.is_known = true};
    found.is_counted = found.is_counted || are_same(other.counted_part(), state.counted_part());
  }
  return found;
}

StateSet::Added StateSet::add(const StateRecord& record, std::uint64_t hash) {
  const Found found = find(record.state(), hash);
  if (found.is_known) return Added::known;
  if (!found.is_counted && states_ == most_states_) return Added::too_many;
  const std::uint64_t slots = mask_->load() + 1;
  const bool must_grow = record_count_ >= slots / 3 * 2;
  if (bytes() + record.bytes().size() + (must_grow ? slots * sizeof(Entry) : 0) > budget_)
    return Added::too_large;

  std::memcpy(records_ + end_, record.bytes().data(), record.bytes().size());
  slots_[found.vacancy].store(entry_of(end_, hash), std::memory_order_release);
  end_ += record.bytes().size();
  ++record_count_;
  states_ += found.is_counted ? 0 : 1;
  if (must_grow) grow();
  return Added::done;
}

// In place, since the records are enough to fill the table again.
void StateSet::grow() {
  const std::uint64_t mask = 2 * mask_->load() + 1;
  for (std::uint64_t index = 0; index <= mask / 2; ++index) slots_[index].store(0, std::memory_order_relaxed);
  *mask_ = mask;
  std::array<std::pair<StateId, std::uint64_t>, kLookAhead> batch;
  for (StateId id = 0; id < end_;) {
    std::size_t count = 0;
    for (; count < batch.size() && id < end_; id = after(id)) {
      batch[count] = {id, hash_of((*this)[id].state())};
      prefetch(batch[count++].second);
    }
    for (const auto& [each, hash] : std::span(batch).first(count)) {
      std::uint64_t index = hash & mask;
      while (slots_[index].load(std::memory_order_relaxed) != 0) index = (index + 1) & mask;
      slots_[index].store(entry_of(each, hash), std::memory_order_release);
    }
  }
}

Steps StateSet::path_to(StateId id) const {
  Steps steps;
  for (; id != 0 && id != kNoState; id = (*this)[id].parent()) steps.push_back((*this)[id].step());
  std::reverse(steps.begin(), steps.end());
  return steps;
}

}  // namespace listcheck::detail
