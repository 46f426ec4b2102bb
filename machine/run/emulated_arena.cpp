#include "machine/run/emulated_arena.hpp"

#include <fmt/core.h>

#include "models/arena.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// The least of a stack that any call uses.
constexpr Word kStackInUse = 8;
constexpr Word kUsualPadding = 16;

}  // namespace

EmulatedArena::EmulatedArena(Machine& machine) : machine_(machine) {
  const Descriptor& descriptor = machine.descriptor();
  for (const Block part : descriptor.handles.arena) {
    check_place(part);
    for (Word address = part.address; address < part.end(); ++address)
      addresses_[at(address)] = static_cast<std::uint16_t>(address);
  }
  for (const Operation& operation : descriptor.spec.operations) {
    if (operation.names_node() && operation.gives == Gives::node)
      most_padding_ =
          std::max({kUsualPadding, descriptor.spec.arena.slack.value_or(0), descriptor.spec.arena.align});
  }
}

void EmulatedArena::check_place(Block part) const {
  const Descriptor& descriptor = machine_.descriptor();
  const auto refuse = [&](const std::string& cause) {
    throw InputError(descriptor.file, descriptor.arena.line,
                     fmt::format("the arena, ${:04X} to ${:04X}, {}", part.address, part.end() - 1, cause));
  };
  for (Word address = part.address; address < part.end(); ++address) {
    if (machine_.memory().region(at(address)) != Memory::Region::ram)
      refuse(fmt::format("covers ${:04X}, which is no RAM", address));
  }
  const auto check_stack = [&](Word top, std::string_view key) {
    if (top > part.address && top < part.end() + kStackInUse)
      refuse(fmt::format("lies over the stack that grows down from ${:04X}; [memory] {} places that", top - 1,
                         key));
  };
  const Stacks& stacks = machine_.board().stacks;
  check_stack(stacks.top, "stack");
  if (stacks.c_pointer) check_stack(stacks.c_top, "c_stack");
}

std::uint8_t EmulatedArena::byte_at(Word address) const { return machine_.memory().byte(at(address)); }

void EmulatedArena::fill(Block block, Slot slot, Word offset) {
  for (; offset < block.size; ++offset)
    machine_.store_as_caller(at(block.address + offset), payload_byte(slot, offset));
  excuse_padding(block.end());
  machine_.memory().drain_log();
}

// An allocator knows how much it gave, and not how much was asked for, so a sound resize copies bytes that
// nobody wrote. They may lie beyond some that were written, such as a link of the free list.
void EmulatedArena::excuse_padding(Word address) {
  Memory& memory = machine_.memory();
  const std::vector<Block>& arena = machine_.descriptor().handles.arena;
  for (const Word end = address + most_padding_; address < end && is_within({address, 1}, arena); ++address) {
    if (memory.has(at(address), Memory::kUnwritten)) memory.store(at(address), memory.byte(at(address)));
  }
}

Word EmulatedArena::intact_bytes(Block block, Slot slot) const {
  Word offset = 0;
  while (offset < block.size && byte_at(block.address + offset) == payload_byte(slot, offset)) ++offset;
  return offset;
}

bool EmulatedArena::take_writes(std::vector<Word>& addresses) {
  addresses.clear();
  machine_.memory().drain_log([&](Physical cell) { addresses.push_back(addresses_.get(cell)); });
  return true;
}

}  // namespace listcheck::detail
