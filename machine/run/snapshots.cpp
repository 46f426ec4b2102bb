#include "machine/run/snapshots.hpp"

namespace listcheck::detail {
namespace {

// How far below its top cc65's stack is looked for. Deeper bytes count as state.
constexpr std::uint32_t kDeepestCStack = 0x1000;

class MemorySnapshots final : public Snapshots {
 public:
  MemorySnapshots(const Descriptor& descriptor, Mainboard& board, Extent extent)
      : board_(board), memory_(board.memory) {
    watch_.is_lasting.fill(true);
    if (extent == Extent::everything) return;
    const Stacks& stacks = board.stacks;
    watch_stack(stacks.floor, stacks.top);
    if (stacks.c_pointer) watch_stack(stacks.c_top - std::min(stacks.c_top, kDeepestCStack), stacks.c_top);
    for (const std::vector<Range>* ranges : {&descriptor.memory.scratch, &descriptor.memory.runtime}) {
      // What a described field reads is state, whatever else is said of it.
      for_each_address(*ranges, [this](std::uint16_t address) {
        is_scratch_[address] = !memory_.has(address, Memory::kWatched);
      });
    }
    board.stack_watch = &watch_;
  }

  ~MemorySnapshots() override {
    board_.stack_watch = nullptr;
    for (std::uint32_t address = 0; address < kAddresses; ++address) {
      if (watch_.is_writable[address]) memory_.set_lasting_flags(address, Memory::kGuarded, false);
    }
  }

  std::size_t most_bytes() const override { return ChangeWriter::most_bytes(kAddresses); }

  std::uint8_t* save(std::uint8_t* out) override {
    catch_up();
    ChangeWriter changes(out);
    for (const std::uint16_t address : written_) {
      if (memory_.content(address) == memory_.content_at_baseline(address)) continue;
      if (watch_.is_lasting[address] && !is_scratch_[address]) changes.add(address, memory_.byte(address));
    }
    return changes.finish();
  }

  const std::uint8_t* restore(const std::uint8_t* in) override {
    catch_up();
    auto next = written_.cbegin();
    const auto rewind_below = [&](std::size_t end) {
      for (; next != written_.cend() && *next < end; ++next)
        memory_.put_content(*next, memory_.content_at_baseline(*next));
    };
    in = for_each_change(in, [&](std::size_t address, std::uint8_t byte) {
      rewind_below(address);
      if (next != written_.cend() && *next == address) ++next;
      watch_.is_lasting[address] = true;
      memory_.put_content(static_cast<std::uint16_t>(address), byte);
    });
    rewind_below(kAddresses);
    return in;
  }

 private:
  // Variables may lie anywhere that the stack could reach, so only their being written tells them from it.
  void watch_stack(std::uint32_t floor, std::uint32_t top) {
    for (std::uint32_t address = floor; address < top; ++address) {
      if (memory_.has(address, Memory::kWatched)) continue;
      watch_.is_lasting[address] = false;
      if (memory_.has(address, Memory::kGuarded)) continue;
      watch_.is_writable[address] = true;
      memory_.set_lasting_flags(address, Memory::kGuarded, true);
    }
  }

  void catch_up() {
    const std::size_t before = written_.size();
    for (const std::span<const std::uint16_t> addresses : {memory_.journal(), memory_.log()}) {
      for (const std::uint16_t address : addresses) {
        if (is_written_[address]) continue;
        is_written_[address] = true;
        written_.push_back(address);
      }
    }
    if (written_.size() != before) std::sort(written_.begin(), written_.end());
  }

  Mainboard& board_;
  Memory& memory_;
  StackWatch watch_;
  std::vector<std::uint16_t> written_;  // in order: every address that has ever left its baseline
  std::array<bool, kAddresses> is_written_{};
  std::array<bool, kAddresses> is_scratch_{};
};

}  // namespace

std::unique_ptr<Snapshots> snapshots_of(const Descriptor& descriptor, Mainboard& board, Extent extent) {
  return std::make_unique<MemorySnapshots>(descriptor, board, extent);
}

}  // namespace listcheck::detail
