// An allocator of runs of granules, in an arena of two parts that it poisons. FAULT picks its fault.
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <listcheck/listcheck.hpp>
#include <utility>

#include "../operations/fault.h"

namespace {

namespace does = listcheck::does;

constexpr std::size_t kGranule = 8, kPerPart = 6;

// A granule between the two parts is never handed out.
alignas(kGranule) std::array<char, (2 * kPerPart + 1) * kGranule> memory;

struct Granules {
  static constexpr listcheck::ArenaShape shape{.least_size = 0,
                                               .most_size = SIZE_MAX,
                                               .align = kGranule,
                                               .largest = kPerPart * kGranule,
                                               .slack = 2 * kGranule};

  static void listcheck_operations(listcheck::Operations<Granules>& ops) {
    ops.add("get", does::alloc, &Granules::get);
    ops.add("put", does::free, &Granules::put).tolerates(listcheck::Misuse::null);
    ops.add("resize", does::resize, &Granules::resize);
    ops.add("reset", does::clear, &Granules::init);
    ops.arena([](Granules&) {
      return std::span(memory).first((kPerPart - fault_is("describes-too-little")) * kGranule);
    });
    ops.arena([](Granules&) {
      return std::span(memory).last((kPerPart - fault_is("describes-too-little")) * kGranule);
    });
  }

  void init() {
    is_taken = {};
    is_taken[kPerPart] = !fault_is("joins-the-parts");
    ASAN_POISON_MEMORY_REGION(memory.data(), memory.size());
  }

  static std::size_t granules_for(std::size_t size) {
    if (fault_is("rounding-wraps")) return (size + kGranule - 1) / kGranule;
    return size / kGranule +
           (size % kGranule > (fault_is("rounds-down-by-one") && size > kGranule ? 1 : 0) ? 1 : 0);
  }

  void mark(char* block, std::size_t size, bool taken) {
    std::fill_n(is_taken.begin() + (block - memory.data()) / kGranule, granules_for(size), taken);
    if (taken) ASAN_UNPOISON_MEMORY_REGION(block, std::min<std::size_t>(size, memory.end() - block));
    if (!taken) ASAN_POISON_MEMORY_REGION(block, granules_for(size) * kGranule);
  }

  char* find(std::size_t size) {
    const auto run = std::search_n(is_taken.begin(), is_taken.end(),
                                   std::min(granules_for(size), is_taken.size() + 1), false);
    return size == 0 || run == is_taken.end() ? nullptr : &memory[(run - is_taken.begin()) * kGranule];
  }

  void* get(std::size_t size) {
    char* block = find(size);
    if (block != nullptr) mark(block, size, true);
    return block != nullptr && fault_is("misaligns") && size == 3 ? block + 1 : block;
  }

  void put(void* block, std::size_t size) {
    if (block == nullptr) return;
    char* const start = static_cast<char*>(block);
    mark(start, fault_is("frees-one-granule") ? std::min(size, kGranule) : size, false);
    if (fault_is("scribbles-below") && start != memory.data()) scribble(start - kGranule);
  }

  void* resize(void* block, std::size_t size, std::size_t old_size) {
    std::array<char, memory.size()> kept{};
    std::memcpy(kept.data(), block, old_size);
    mark(static_cast<char*>(block), old_size, false);
    char* const moved = find(size);
    char* const home = moved != nullptr ? moved : static_cast<char*>(block);
    if (moved != nullptr || !fault_is("frees-when-refusing"))
      mark(home, moved != nullptr ? size : old_size, true);
    if (moved != nullptr)
      std::memcpy(moved, kept.data(), std::min(size, old_size) - fault_is("copies-one-short"));
    return moved;
  }

  __attribute__((no_sanitize("address"))) static void scribble(volatile char* byte) { *byte = 0; }

  std::array<bool, 2 * kPerPart + 1> is_taken{};
};

// Its init writes where the last trace has left poison.
struct Bump {
  static constexpr listcheck::ArenaShape shape{.most_size = 255, .largest = 16};

  static void listcheck_operations(listcheck::Operations<Bump>& ops) {
    ops.add("get", does::alloc, [](Bump& b, std::size_t size) -> void* {
      if (size > 16 - b.used) return nullptr;
      return &memory[std::exchange(b.used, b.used + size)];
    });
    ops.add("reset", does::clear, [](Bump& b) { b.used = fault_is("keeps-a-byte") && b.used != 0 ? 1 : 0; });
    ops.arena([](Bump&) { return std::span(memory).first(16); });
  }

  void init() {
    memory[0] = 0;
    ASAN_POISON_MEMORY_REGION(memory.data(), 16);
  }

  bool ensures(const listcheck::Context& after) const {
    return after.operation != "get" || after.failed ||
           after.node + after.size == reinterpret_cast<std::uintptr_t>(&memory[used]);
  }

  std::size_t used = 0;
};

}  // namespace

LISTCHECK_SUBJECT(Granules, "granules");
LISTCHECK_SUBJECT(Bump, "bump");
