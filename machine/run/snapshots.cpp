#include "machine/run/snapshots.hpp"

namespace listcheck::detail {
namespace {

class MemorySnapshots final : public Snapshots {
 public:
  MemorySnapshots(const Descriptor& descriptor, Mainboard& board, Extent extent)
      : board_(board), memory_(board.memory) {
    if (extent == Extent::everything) return;
    const Stacks& stacks = board.stacks;
    watch_stack(stacks.floor, stacks.top);
    if (stacks.c_pointer) watch_stack(stacks.c_top - std::min(stacks.c_top, Stacks::kDeepestC), stacks.c_top);
    for (const std::vector<Range>* ranges : {&descriptor.memory.scratch, &descriptor.memory.runtime}) {
      // What a described field reads is state, whatever else is said of it.
      for_each_cell(memory_.space(), *ranges,
                    [this](Physical cell) { is_scratch_[cell] = !memory_.has(cell, Memory::kWatched); });
    }
    board.stack_watch = &watch_;
  }

  ~MemorySnapshots() override {
    board_.stack_watch = nullptr;
    for (const Physical cell : guarded_) memory_.set_lasting_flags(cell, Memory::kGuarded, false);
  }

  std::size_t most_bytes() const override {
    return ChangeWriter::most_bytes(memory_.space().cells()) + kLongestVarint;
  }

  std::uint8_t* save(std::uint8_t* out) override {
    catch_up();
    ChangeWriter changes(out);
    // A local, which the bytes written cannot be taken to change.
    const Memory& memory = memory_;
    for (const Written each : written_) {
      const Memory::Cell content = memory.content(each.address);
      if (content != each.at_baseline && !each.is_scratch && !watch_.is_stack_only.get(each.address))
        changes.add(index_of(each.address), static_cast<std::uint8_t>(content));
    }
    out = changes.finish();
    put_varint(out, board_.lasting_ir);
    return out;
  }

  const std::uint8_t* restore(const std::uint8_t* in) override {
    for_each_change(in, [this](std::size_t address, std::uint8_t) {
      note(static_cast<Physical>(address));
      if (watch_.is_stack_only.get(static_cast<Physical>(address)))
        watch_.is_stack_only[static_cast<Physical>(address)] = false;
    });
    for (Written& each : written_) each.restored = each.at_baseline;
    auto next = written_.begin();
    in = for_each_change(in, [&next](std::size_t address, std::uint8_t byte) {
      while (index_of(next->address) != address) ++next;
      next->restored = byte;
    });
    restored_ir_ = static_cast<std::uint32_t>(take_varint(in));
    restore_again();
    return in;
  }

  void restore_again() override {
    catch_up();
    Memory& memory = memory_;
    for (const Written each : written_) memory.put_content(each.address, each.restored);
    board_.lasting_ir = restored_ir_;
  }

 private:
  // An address that has left its baseline at some time.
  struct Written {
    Physical address{};
    Memory::Cell at_baseline = 0;
    Memory::Cell restored = 0;
    bool is_scratch = false;
  };

  // Variables may lie anywhere that the stack could reach, so only their being written tells them from it.
  void watch_stack(std::uint32_t floor, std::uint32_t top) {
    for (std::uint32_t address = floor; address < top; ++address) {
      const Physical cell = memory_.written_at(address);
      if (memory_.has(cell, Memory::kWatched) || memory_.is_decoded(address)) continue;
      watch_.is_stack_only[cell] = true;
      if (memory_.has(cell, Memory::kGuarded)) continue;
      guarded_.push_back(cell);
      memory_.set_lasting_flags(cell, Memory::kGuarded, true);
    }
  }

  void catch_up() {
    for (const Physical address : memory_.journal()) note(address);
    for (const Physical address : memory_.log()) note(address);
  }

  void note(Physical address) {
    if (!is_written_.get(address)) [[unlikely]]
      add(address);
  }

  [[gnu::noinline]] void add(Physical address) {
    is_written_[address] = true;
    const Memory::Cell content = memory_.content_at_baseline(address);
    const auto is_lower = [address](const Written& each) { return each.address < address; };
    written_.insert(std::partition_point(written_.begin(), written_.end(), is_lower),
                    {address, content, content, is_scratch_.get(address)});
  }

  Mainboard& board_;
  Memory& memory_;
  StackWatch watch_;
  std::uint32_t restored_ir_ = 0;
  std::vector<Written> written_;   // by address
  std::vector<Physical> guarded_;  // only so that a write shows
  CellMap<bool> is_written_, is_scratch_;
};

}  // namespace

std::unique_ptr<Snapshots> snapshots_of(const Descriptor& descriptor, Mainboard& board, Extent extent) {
  return std::make_unique<MemorySnapshots>(descriptor, board, extent);
}

}  // namespace listcheck::detail
