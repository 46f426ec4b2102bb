#include "props/native/change_finder.hpp"

#include <algorithm>

#include "props/native/write_log.hpp"

namespace listcheck::detail {
namespace {

// Following a step's log costs about as much as comparing this many lines.
constexpr std::size_t kLinesPerLog = 32;
// What audits may add to a step, likewise.
constexpr std::uint32_t kAuditedLinesPerStep = 4;
// After so many audits, every edge counts as new again.
constexpr std::uint32_t kAuditsPerForgetting = 64;

// Whether a change touches the bytes from `start` to before `end`. Its line may hold other variables too.
bool touches(const LineChange& change, std::uintptr_t line, std::uintptr_t start, std::uintptr_t end) {
  const auto before = [&](std::uintptr_t address) {
    return all_ones(
        static_cast<std::uint32_t>(std::clamp<std::uintptr_t>(address, line, line + kLineBytes) - line));
  };
  return (change.bytes & before(end) & ~before(start)) != 0;
}

std::uintptr_t address_of(const Line* line) { return reinterpret_cast<std::uintptr_t>(line); }

}  // namespace

bool ChangeFinder::gains_by_log(const FieldSources& sources) {
  return std::any_of(sources.all().begin(), sources.all().end(), [](const FieldSource& source) {
    const std::size_t bytes = std::size_t{source.count} * std::min(source.stride, kLineBytes);
    return bytes > kLinesPerLog * kLineBytes + write_log.edges.size();
  });
}

void ChangeFinder::watch(const MemoryImage& image) {
  image_ = &image;
  // The one more is for an Expectation's spare line.
  copy_.resize(image.line_count() + 1);
  changes_.resize(2 * std::size_t{image.line_count()} + 1);
  kernels_.update(image.runs(), copy_.data(), false, changes_.data());

  release_log();
  may_use_log_ = may_use_log_ && !sources_.doubts().has(Doubt::has_unseen_writes);
  if (!may_use_log_) return;
  steps_to_audit_ = steps_between_audits_ = 1 + image.lines_in_runs() / kAuditedLinesPerStep;
  const auto edges = reinterpret_cast<std::uintptr_t>(write_log.edges.data());
  edges_ = {line_of(edges), 0,
            static_cast<std::uint32_t>(line_of(edges + write_log.edges.size()) - line_of(edges) + 1)};
  known_edges_.resize(edges_.count);
  edge_changes_.resize(edges_.count + 1);
}

void ChangeFinder::release_log() {
  if (write_log.reader != this) return;
  write_log.reader = nullptr;
  write_log.start = write_log.end = 0;
}

std::span<const LineChange> ChangeFinder::find(bool is_after_reset) {
  LineChange* end = changes_.data();
  if (write_log.reader == this && !is_after_reset && write_log.count <= write_log.writes.size()) {
    end = follow_log(end);
    write_log.count = 0;
    return {changes_.data(), is_audit_due() ? audit(end) : end};
  }
  // Each pass starts where the last one ended, which is the part that is still in the cache.
  end = kernels_.update(image_->runs(), copy_.data(), is_backwards_ = !is_backwards_, end);
  if (may_use_log_) {
    write_log.reader = this;
    write_log.count = 0;
    write_log.start = image_->spans().front().start;
    write_log.end = image_->spans().back().end;
  }
  return {changes_.data(), end};
}

// A line changes only once, however often it is named, so `out` has room.
LineChange* ChangeFinder::follow_log(LineChange* out) {
  for (const WriteLog::Write write : std::span(write_log.writes.data(), write_log.count)) {
    for (const MemoryImage::Span& span : image_->spans()) {
      const std::uintptr_t from = std::max(write.address, span.start);
      const std::uintptr_t to = std::min(write.address + write.size, span.end);
      if (from >= to) continue;
      const Line* line = line_of(from);
      do {
        out = kernels_.update_line(*line, copy_.data(), span.place_of(line), out);
      } while (address_of(++line) < to);
    }
  }
  return out;
}

// Code that writes unseen is most likely in a branch that is seldom taken, so a step that takes a new edge is
// audited too.
bool ChangeFinder::is_audit_due() {
  const auto start = reinterpret_cast<std::uintptr_t>(write_log.edges.data());
  const bool has_new_edges = std::any_of(
      edge_changes_.data(), kernels_.update({&edges_, 1}, known_edges_.data(), false, edge_changes_.data()),
      [&](const LineChange& change) {
        return touches(change, address_of(edges_.first + change.place), start,
                       start + write_log.edges.size());
      });
  if (--steps_to_audit_ != 0) return has_new_edges;
  steps_to_audit_ = steps_between_audits_;
  if (++audits_ % kAuditsPerForgetting == 0) {
    std::fill(write_log.edges.begin(), write_log.edges.end(), 0);
    std::fill(known_edges_.begin(), known_edges_.end(), Line{});
  }
  return true;
}

LineChange* ChangeFinder::audit(LineChange* out) {
  if (write_log.reader != this) return out;
  LineChange* const end = kernels_.update(image_->runs(), copy_.data(), false, out);
  const auto is_the_subjects = [&](const LineChange& change) {
    const auto span = std::find_if(image_->spans().rbegin(), image_->spans().rend(),
                                   [&](const MemoryImage::Span& each) { return each.place <= change.place; });
    return touches(change, address_of(line_of(span->start) + (change.place - span->place)), span->start,
                   span->end);
  };
  if (std::any_of(out, end, is_the_subjects)) {
    sources_.note(Doubt::has_unseen_writes);
    may_use_log_ = false;
    release_log();
  }
  return end;
}

}  // namespace listcheck::detail
