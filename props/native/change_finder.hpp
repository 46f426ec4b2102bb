#pragma once

#include "props/native/memory_image.hpp"

namespace listcheck::detail {

// Finds which of a native subject's bytes have changed, by comparing its memory with a copy: all of it, or
// only what the write log names.
class ChangeFinder {
 public:
  ChangeFinder(FieldSources& sources, bool may_use_log) : sources_(sources), may_use_log_(may_use_log) {}
  ChangeFinder(const ChangeFinder&) = delete;
  ~ChangeFinder() { release_log(); }

  // Starts again from the memory as it is now. `image` must outlive this.
  void watch(const MemoryImage& image);
  // Laid out like the image.
  const Line* copy() const { return copy_.data(); }

  // Since the last call. Nothing logs a reset. A line may come twice.
  std::span<const LineChange> find(bool is_after_reset);
  // Just after `find`, what the log has missed. If there is any, the log is never used again.
  std::span<const LineChange> audit() { return {changes_.data(), audit(changes_.data())}; }

  // Whether the write log would save time.
  static bool gains_by_log(const FieldSources& sources);

 private:
  LineChange* follow_log(LineChange* out);
  LineChange* audit(LineChange* out);
  bool is_audit_due();
  void release_log();

  FieldSources& sources_;
  const LineKernels kernels_ = line_kernels().front();
  const MemoryImage* image_ = nullptr;
  std::vector<Line> copy_;
  std::vector<LineChange> changes_;
  bool is_backwards_ = false;

  bool may_use_log_;
  std::uint32_t steps_between_audits_ = 0;
  std::uint32_t steps_to_audit_ = 0;
  std::uint32_t audits_ = 0;
  LineRun edges_;
  std::vector<Line> known_edges_;
  std::vector<LineChange> edge_changes_;
};

}  // namespace listcheck::detail
