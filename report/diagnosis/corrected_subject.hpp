#pragma once

#include "props/capabilities/arena_memory.hpp"
#include "props/capabilities/correctable.hpp"

namespace listcheck::detail {

// A subject as a correction describes it, to be read with Reading::walk. Both must outlive this.
class CorrectedSubject final : public Subject, public HasArena {
 public:
  CorrectedSubject(Subject& subject, const Correction& correction);

  Outcome reset() override;
  bool admits(const Call& call) override { return subject_.admits(call); }
  Outcome apply(const Call& call) override;
  Word read(Field field, std::uint32_t index) override;
  void observe(View& view) override;
  void list_elements(std::vector<Element>& elements, std::uint32_t most) override;
  std::uint32_t bucket(Word key) override { return subject_.bucket(key); }
  std::span<const Word> visited() const override { return subject_.visited(); }
  void fill_payload(Slot slot) override { subject_.fill_payload(slot); }
  bool payloads_hold(const Census& census) override { return subject_.payloads_hold(census); }
  bool assertions_hold(const Call* call, bool refused, const Census& census) override {
    return subject_.assertions_hold(call, refused, census);
  }
  ArenaMemory& arena_memory() override { return arena_memory_of(subject_); }

 private:
  Subject& subject_;
  const Correction& correction_;
};

}  // namespace listcheck::detail
