// Remembers enough of the last operation to explain it, in memory that does not grow with its length.
#pragma once

#include <deque>
#include <map>

#include "machine/run/listing.hpp"
#include "machine/run/machine.hpp"
#include "machine/symbols/sources.hpp"

namespace listcheck::detail {

class Recorder final : public Probe {
 public:
  explicit Recorder(const Descriptor& descriptor) : sources_(descriptor.file) {}

  void starting(Machine&) override { clear(); }
  void calling(Machine&, const Routine&) override {
    open_calls_.clear();
    origin_.reset();
  }
  void before(Machine& machine, Location pc) override;
  void after(Machine& machine, const Retired& retired) override;
  void clear();

  std::vector<Executed> path(const Machine& machine) const;
  std::optional<Executed> last_writer(const Machine& machine, std::span<const Location> addresses) const;
  // "the call wrote $A004 in bank 2, but the field is in bank 3", if it reached for one of them and missed.
  std::string near_miss(const Machine& machine, std::span<const Location> addresses) const;
  // Those of them that the operation did not write.
  std::vector<Location> unwritten(std::vector<Location> addresses) const;
  std::optional<Executed> culprit(const Machine& machine, Property property) const;

 private:
  struct Record {
    std::uint64_t number = 0;  // from 1
    CodeBytes code{};
    Retired retired;
    FixedSlots registers{};            // after it ran
    Location next;                     // the instruction after it
    std::optional<Location> switched;  // the first window that it changed, as it left that
    std::optional<Location> caller;    // the call instruction, if it ran in a subroutine
    std::optional<Location>
        origin;  // this instruction, or the last on the way to it, whose source is at hand
  };

  struct OpenCall {
    Location pc;
    std::uint16_t sp = 0;  // with the return address pushed
    std::optional<Location> origin;
  };

  SourceText source_of(const SymbolTable& symbols, const Record& record) const;
  Executed describe(const Machine& machine, const Record& record) const;
  Executed describe_with_caller(const Machine& machine, const Record& record) const;
  void note_changes(const Machine& machine);
  void follow_calls(const Machine& machine);

  mutable Sources sources_;  // a cache
  Record current_;
  std::optional<Location> origin_;
  Shown shown_before_{};
  FixedSlots before_{};
  std::vector<OpenCall> open_calls_;  // the innermost last
  std::vector<Record> first_;
  std::deque<Record> last_;
  std::map<Physical, Record> writers_;
  std::map<std::size_t, Record> switchers_;  // by window
  std::map<std::size_t, Record> changers_;   // by position in `keeps`
  std::map<Property, Record> culprits_;
};

}  // namespace listcheck::detail
