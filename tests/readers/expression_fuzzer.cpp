// Any text is an ExpressionError, or an expression whose fast and general ways to its value agree.
#include <cstdlib>
#include <vector>

#include "machine/expression/parser.hpp"

using namespace listcheck::detail;

namespace {

constexpr Number kSlots[] = {0, 1, -1, INT64_MIN};

struct AnyName final : Scope {
  Leaf resolve(std::string_view name, Spelling spelling) override {
    return spelling == Spelling::label ? Leaf::constant(0xFFFF) : Leaf::variable(name.size() % 4);
  }
  Leaf remember(Expression) override { return Leaf::variable(1); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<std::uint16_t> memory(0x10000, 0x1A5);
  try {
    AnyName scope;
    const Expression expression = parse_expression({reinterpret_cast<const char*>(data), size}, scope);
    const Frame frame{kSlots, memory.data()};
    std::vector<Location> addresses(expression.bytes_read());
    if (expression(frame) != expression.trace(frame, addresses.data())) std::abort();
    if (expression.load_width() != 0) expression.load_address()(frame);
    for (const auto& [address, bank] : expression.banked_loads()) bank(frame);
  } catch (const ExpressionError&) {
  }
  return 0;
}
