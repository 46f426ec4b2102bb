#include "search/prove/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kUsualBudget = std::uint64_t{2} << 30;

}  // namespace

std::uint64_t default_memory_budget() {
  auto memory = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(path) >> limit) memory = std::min(memory, limit);
  }
  // The set reserves twice its budget in addresses.
  if (rlimit addresses{}; ::getrlimit(RLIMIT_AS, &addresses) == 0)
    memory = std::min<std::uint64_t>(memory, addresses.rlim_cur / 2);
  return std::min(kUsualBudget, memory / 2);
}

std::string memory_size(std::uint64_t bytes) {
  const int power = bytes >> 30 != 0 ? 3 : bytes >> 20 != 0 ? 2 : 1;
  const double amount = static_cast<double>(bytes) / static_cast<double>(1 << 10 * power);
  return fmt::format("{:.{}g} {}iB", amount, amount < 100 ? 3 : 4, "KMG"[power - 1]);
}

}  // namespace listcheck::detail
