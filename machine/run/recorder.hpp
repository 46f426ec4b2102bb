// Remembers enough of the last operation to explain it, in memory that does not grow with its length.
#pragma once

#include <deque>
#include <map>

#include "machine/run/listing.hpp"
#include "machine/run/machine.hpp"

namespace listcheck::detail {

class Recorder final : public Probe {
 public:
  void starting(Machine&) override { clear(); }
  void before(Machine& machine, std::uint16_t pc) override;
  void after(Machine& machine, const Retired& retired) override;
  void clear();

  std::vector<Executed> path(const Machine& machine) const;
  std::optional<Executed> last_writer(const Machine& machine, std::span<const std::uint16_t> addresses) const;
  std::optional<Executed> culprit(const Machine& machine, Property property) const;

 private:
  struct Record {
    std::uint64_t number = 0;  // from 1
    CodeBytes code{};
    Retired retired;
    FixedSlots registers{};  // after it ran
  };

  static Executed describe(const Machine& machine, const Record& record);
  void note_changes(const Machine& machine);

  Record current_;
  FixedSlots before_{};
  std::vector<Record> first_;
  std::deque<Record> last_;
  std::map<std::uint16_t, Record> writers_;  // by address
  std::map<std::size_t, Record> changers_;   // by position in `keeps`
  std::map<Property, Record> culprits_;
};

}  // namespace listcheck::detail
