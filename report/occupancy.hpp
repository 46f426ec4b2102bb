// How full a subject is or got, in its model's words.
#pragma once

#include "report/json_value.hpp"
#include "search/contain/run_log.hpp"

namespace listcheck::detail {

// "3 of 16 nodes live", "3 of 16 items held", or "3 blocks live", since an allocator has no capacity.
std::string occupancy_text(std::uint32_t live, const SubjectSpec& subject);

// For an allocator: its requests, how full its arena got, and the search's own bound if that was met.
std::vector<std::string> arena_lines(const Tally& tally, const SubjectSpec& subject);
Json arena_json(const Tally& tally, const SubjectSpec& subject);

}  // namespace listcheck::detail
