#include "machine/starter/cells.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kMostSightings = 40, kMostPairs = 10, kMostAddresses = 32, kMostColumns = 16;
constexpr int kLongestStep = 1024;

struct Matches {
  int index = 0;
  std::vector<Address> addresses;
};

std::vector<Matches> matches_of(std::span<const Sighting> sightings, Seen seen, unsigned shift) {
  std::vector<Matches> all;
  const std::size_t count = std::min(sightings.size(), kMostSightings);
  for (std::size_t i = 0; i < count; ++i) {
    const Sighting& sighting = sightings[i * sightings.size() / count];
    std::set<Address> addresses;
    for (const Access& access : sighting.run->accesses) {
      const bool fits = !sighting.value || access.byte == (*sighting.value >> shift & 0xFF);
      if (fits && access.is_write == (seen == Seen::written) && addresses.size() < kMostAddresses)
        addresses.insert(access.address);
    }
    all.push_back({static_cast<int>(sighting.index), {addresses.begin(), addresses.end()}});
  }
  return all;
}

// Two addresses at two indices make a column.
std::set<Column> columns_through(const std::vector<Matches>& all) {
  std::set<Column> columns;
  const std::size_t pairs = std::min(all.size(), kMostPairs);
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const Matches& one = all[pair * all.size() / pairs];
    const Matches* other = nullptr;
    for (std::size_t ahead = 1; ahead < all.size() && other == nullptr; ++ahead) {
      const Matches& next = all[(pair * all.size() / pairs + ahead) % all.size()];
      if (next.index != one.index) other = &next;
    }
    for (const Address address : one.addresses) {
      if (other == nullptr) {
        columns.insert({address, 0});
        continue;
      }
      for (const Address further : other->addresses) {
        const int distance = further - address, places = other->index - one.index, step = distance / places;
        if (step != 0 && distance % places == 0 && std::abs(step) <= kLongestStep)
          columns.insert({static_cast<Address>(address - one.index * step), step});
      }
    }
  }
  return columns;
}

std::vector<Column> propose_columns(std::span<const Sighting> sightings, Seen seen, unsigned shift) {
  const std::vector<Matches> all = matches_of(sightings, seen, shift);
  const std::size_t least = std::max(std::min<std::size_t>(all.size(), 3), all.size() / 4);
  std::vector<std::pair<std::ptrdiff_t, Column>> ranked;
  for (const Column column : columns_through(all)) {
    const auto hits = std::count_if(all.begin(), all.end(), [&](const Matches& each) {
      return std::binary_search(each.addresses.begin(), each.addresses.end(), column.at(each.index));
    });
    if (static_cast<std::size_t>(hits) >= least) ranked.emplace_back(-hits, column);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<Column> columns;
  for (std::size_t i = 0; i < std::min(ranked.size(), kMostColumns); ++i) columns.push_back(ranked[i].second);
  return columns;
}

}  // namespace

std::optional<unsigned> Numbering::index_of(unsigned number, unsigned count) const {
  const int distance = static_cast<int>(number) - first, index = distance / stride;
  if (distance % stride != 0 || index < 0 || index >= static_cast<int>(count)) return std::nullopt;
  return index;
}

Cells Cells::moved(int distance) const {
  Cells cells = *this;
  cells.low.base += distance;
  if (high) cells.high->base += distance;
  return cells;
}

void Cells::mark(AddressSet& addresses, unsigned count) const {
  for (unsigned index = 0; index < count; ++index) {
    addresses[low.at(index)] = true;
    if (high) addresses[high->at(index)] = true;
  }
}

std::vector<Cells> propose_cells(std::span<const Sighting> sightings, Seen seen, bool is_wide) {
  const std::vector<Column> lows = propose_columns(sightings, seen, 0);
  const std::vector<Column> highs = is_wide && !lows.empty() ? propose_columns(sightings, seen, 8) : lows;
  std::vector<Cells> proposals;
  for (const Column low : lows) {
    const Column above{static_cast<Address>(low.base + 1), low.step};
    if (!is_wide) {
      proposals.push_back({low});
    } else if (std::abs(low.step) != 1 && std::count(highs.begin(), highs.end(), above) != 0) {
      proposals.push_back({low, above});
    }
  }
  if (!is_wide) return proposals;
  for (const Column low : lows) {
    for (const Column high : highs) {
      const Cells split{low, high};
      if (high != low && high.step == low.step && std::count(proposals.begin(), proposals.end(), split) == 0)
        proposals.push_back(split);
    }
  }
  return proposals;
}

}  // namespace listcheck::detail::starter
