// Sees whether a program uses, for its own data, the memory where listcheck put a stack.
#pragma once

#include "machine/run/machine.hpp"

namespace listcheck::detail {

enum class StackKind : std::uint8_t { cpu, c };

// Whether nothing in the descriptor says where it lies.
bool is_default_stack(const Descriptor& descriptor, StackKind kind);
// Its key in [memory].
constexpr std::string_view key_of(StackKind kind) { return kind == StackKind::cpu ? "stack" : "c_stack"; }

class StackUse final : public Probe {
 public:
  explicit StackUse(StackKind kind) : kind_(kind) {}

  StackKind kind() const { return kind_; }
  // By address: whether any call read or wrote it other than as this stack.
  const std::vector<bool>& data() const { return data_; }
  // The first such address near the stack in the last operation, or a return address that it overwrote.
  std::optional<std::uint16_t> clash() const { return clash_; }

  void starting(Machine&) override { clash_.reset(); }
  void calling(Machine& machine, const Routine& step) override;
  void after(Machine& machine, const Retired& retired) override;

 private:
  std::uint32_t lowest_used(const Machine& machine) const;

  StackKind kind_;
  std::uint32_t top_ = 0;
  std::uint32_t return_at_ = 0;
  std::uint32_t lowest_ = 0;  // before the instruction
  std::vector<bool> data_ = std::vector<bool>(kAddresses);
  std::optional<std::uint16_t> clash_;
};

}  // namespace listcheck::detail
