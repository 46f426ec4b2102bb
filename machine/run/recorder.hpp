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
  void before(Machine& machine, std::uint16_t pc) override;
  void after(Machine& machine, const Retired& retired) override;
  void clear();

  std::vector<Executed> path(const Machine& machine) const;
  std::optional<Executed> last_writer(const Machine& machine, std::span<const std::uint16_t> addresses) const;
  // Those of them that the operation did not write.
  std::vector<std::uint16_t> unwritten(std::vector<std::uint16_t> addresses) const;
  std::optional<Executed> culprit(const Machine& machine, Property property) const;

 private:
  struct Record {
    std::uint64_t number = 0;  // from 1
    CodeBytes code{};
    Retired retired;
    FixedSlots registers{};               // after it ran
    std::optional<std::uint16_t> caller;  // the call instruction, if it ran in a subroutine
    std::optional<std::uint16_t>
        origin;  // this instruction, or the last on the way to it, whose source is at hand
  };

  struct OpenCall {
    std::uint16_t pc = 0;
    std::uint16_t sp = 0;  // with the return address pushed
    std::optional<std::uint16_t> origin;
  };

  SourceText source_of(const SymbolTable& symbols, const Record& record) const;
  Executed describe(const Machine& machine, const Record& record) const;
  Executed describe_with_caller(const Machine& machine, const Record& record) const;
  void note_changes(const Machine& machine);
  void follow_calls(const Machine& machine);

  mutable Sources sources_;  // a cache
  Record current_;
  std::optional<std::uint16_t> origin_;
  FixedSlots before_{};
  std::vector<OpenCall> open_calls_;  // the innermost last
  std::vector<Record> first_;
  std::deque<Record> last_;
  std::map<std::uint16_t, Record> writers_;  // by address
  std::map<std::size_t, Record> changers_;   // by position in `keeps`
  std::map<Property, Record> culprits_;
};

}  // namespace listcheck::detail
