#pragma once

#include "report/run_context.hpp"

namespace listcheck::detail {

// One page that needs nothing else. It runs each failing trace again.
std::string html_report(std::span<const Entry> entries, const RunContext& context);

// page/page.html with its style and scripts, which the build embeds. It has a place for {{text}}, then
// {{data}}.
std::string_view page_template();

}  // namespace listcheck::detail
