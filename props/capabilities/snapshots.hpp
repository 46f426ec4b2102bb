#pragma once

#include <listcheck/detail/subject.hpp>
#include <memory>

#include "support/varint.hpp"

namespace listcheck::detail {

enum class Extent : std::uint8_t {
  lasting,     // all but the call stack and `scratch`, which a restore puts back as they were after init
  everything,  // those too
};

// Saves and restores a subject's memory, as the bytes that differ from what they were after init. Two
// snapshots are equal exactly when the memory is, even if they come from different children of one process.
class Snapshots {
 public:
  virtual ~Snapshots() = default;

  virtual std::size_t most_bytes() const = 0;
  // Each gives the end of the snapshot. Saving throws InputError once the subject has state out of reach.
  virtual std::uint8_t* save(std::uint8_t* out) = 0;
  virtual const std::uint8_t* restore(const std::uint8_t* in) = 0;
  // The same one as last time.
  virtual void restore_again() = 0;
  // Throws InputError if calls have used state that saving cannot see. It is too slow for every step.
  virtual void check_surroundings() const {}
};

class Restorable {
 public:
  // Just after a reset.
  virtual std::unique_ptr<Snapshots> snapshots(Extent extent) = 0;

 protected:
  ~Restorable() = default;
};

// Just after a reset. Throws InputError, with the reason, where the state cannot be captured.
std::unique_ptr<Snapshots> snapshots_of(Subject& subject, Extent extent);

// Writes a snapshot: for each byte, in rising order, its distance from the last and its content, then a zero.
class ChangeWriter {
 public:
  static constexpr std::size_t most_bytes(std::size_t memory) { return 2 * memory + 1; }

  explicit ChangeWriter(std::uint8_t* out) : out_(out) {}

  void add(std::size_t offset, std::uint8_t byte) {
    put_varint(out_, offset + 1 - past_);
    *out_++ = byte;
    past_ = offset + 1;
  }
  std::uint8_t* finish() {
    *out_ = 0;
    return out_ + 1;
  }

 private:
  std::uint8_t* out_;
  std::size_t past_ = 0;
};

// Calls visit(offset, byte) for each, and gives the snapshot's end.
template <class Visit>
const std::uint8_t* for_each_change(const std::uint8_t* in, Visit visit) {
  for (std::size_t past = 0; *in != 0; ++in) {
    past += take_varint(in);
    visit(past - 1, *in);
  }
  return in + 1;
}

}  // namespace listcheck::detail
