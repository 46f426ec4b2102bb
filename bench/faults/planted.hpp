// The planted faults. Each structure's header here rewrites its operations with the faults in them, and one
// fault is switched on for the life of the process. witnesses.toml has a shortest trace for each, and says
// why.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace bench {

inline constexpr auto kFaults = std::to_array<std::string_view>({
    "soa-roots/writes-slot-zero",
    "soa-roots/no-back-link",
    "soa-roots/unguarded-remove",
    "soa-roots/dash-means-unused",
    "soa-roots/stale-prev",
    "soa-roots/cuts-middle",
    "soa-roots/six-bit-link",
    "soa-roots/full-reuses-cursor",
    "soa-roots/spins-when-full",
    "soa-roots/wraps-to-zero",
    "soa-roots/scans-one-short",
    "free-used/stale-tail",
    "free-used/before-keeps-first",
    "free-used/find-skips-last",
    "free-used/find-low-byte",
    "free-used/after-no-back-link",
    "free-used/find-assumes-order",
    "free-used/link-on-next-page",
    "free-used/last-by-low-byte",
    "free-used/find-counts-in-a-byte",
    "free-used/after-when-full",
    "free-used/lost-queue",
    "stack-alloc/guard-too-tight",
    "stack-alloc/release-stores-nothing",
    "stack-alloc/zero-when-empty",
    "stack-alloc/drops-slot-zero",
    "stack-alloc/tally-carries",
    "hash/short-compare",
    "hash/skips-last-bucket",
    "hash/all-ones-is-absent",
    "hash/stale-last",
    "hash/duplicate-first-only",
    "hash/reads-after-delete",
    "hash/cuts-chain",
    "hash/eight-probes",
    "hash/count-in-a-byte",
    "hash/recycles-by-low-byte",
    "hash/counts-refusals",
    "ring/refusal-overwrites",
    "ring/index-in-a-byte",
    "array/forgets-remainder",
    "array/moves-255-bytes",
    "heap/ignores-lone-child",
    "heap/cancel-only-sifts-down",
    "heap/signed-index",
    "table/probe-does-not-wrap",
    "table/takes-first-tombstone",
    "table/rehash-revives",
    "table/load-ignores-tombstones",
    "table/sixteen-probes",
    "table/rehash-by-seven-bits",
    "first-fit/rounding-wraps",
    "first-fit/copies-255-bytes",
    "first-fit/shrink-does-not-merge",
    "first-fit/merges-one-side",
    "first-fit/exact-fit-unlinks-head",
    "first-fit/four-tries",
    "first-fit/counts-blocks-in-a-byte",
});

// Indexes kFaults. Past its end, the structures are sound.
inline std::size_t planted = kFaults.size();

constexpr std::size_t find_fault(std::string_view name) {
  return static_cast<std::size_t>(std::find(kFaults.begin(), kFaults.end(), name) - kFaults.begin());
}

struct Fault {
  // A misspelt name does not compile.
  consteval Fault(const char* name) : index(find_fault(kFaults.at(find_fault(name)))) {}
  std::size_t index;
};

inline bool has(Fault fault) { return planted == fault.index; }

}  // namespace bench
