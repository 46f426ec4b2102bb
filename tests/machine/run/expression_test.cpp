#include <gtest/gtest.h>

#include <array>

#include "machine/expression/parser.hpp"
#include "support/random.hpp"
#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

// The variables p, q and r, and the label `table`. Each byte of memory holds its address's low half.
class Bench final : public Scope {
 public:
  Bench() {
    for (std::size_t address = 0; address < memory_.size(); ++address)
      memory_[address] = 0x100 | (address & 0xFF);
  }

  Leaf resolve(std::string_view name, Spelling) override {
    if (name == "table") return Leaf::constant(0x1230);
    if (name == "p" || name == "q" || name == "r") return Leaf::variable(name[0] - 'p');
    throw ExpressionError("unknown " + std::string(name));
  }

  Expression compile(std::string_view text) { return parse_expression(text, *this); }
  Frame frame() const { return {slots.data(), memory_.data()}; }
  Number operator()(std::string_view text) { return compile(text)(frame()); }
  std::string error(std::string_view text) {
    return error_of<ExpressionError>([&] { compile(text); });
  }

  std::array<Number, 3> slots{7, 2, -3};

 private:
  std::vector<std::uint16_t> memory_ = std::vector<std::uint16_t>(0x10000);
};

TEST(Expression, ReadsEverySpellingOfANumber) {
  Bench bench;
  for (const char* text : {"16", "$10", "0x10", "10h", "0010H", "%10000", "0b10000", " ( 16 ) "}) {
    EXPECT_EQ(bench(text), 16) << text;
  }
  EXPECT_EQ(bench("'A'"), 65);
  EXPECT_EQ(bench("p %10"), 7) << "after an operand, % is the remainder";
  EXPECT_EQ(bench("p % %10"), 1);
}

// The compiler is the oracle.
#define EXPECT_AS_IN_C(text) EXPECT_EQ(bench(#text), (text)) << #text
#pragma GCC diagnostic ignored "-Wparentheses"

TEST(Expression, HasThePrecedenceAndArithmeticOfC) {
  Bench bench;
  const auto [p, q, r] = bench.slots;
  EXPECT_AS_IN_C(p + q * r - p / q % 2);
  EXPECT_AS_IN_C(p - q - r);
  EXPECT_AS_IN_C(p / r * 10 + r % q);
  EXPECT_AS_IN_C(p | q << 8);
  EXPECT_AS_IN_C(1 << q + 1);
  EXPECT_AS_IN_C(r >> 1);
  EXPECT_AS_IN_C(p & 3 ^ q | 8);
  EXPECT_AS_IN_C(p & q == 2);
  EXPECT_AS_IN_C(p > q == q >= r);
  EXPECT_AS_IN_C(p < q || q <= 2 && r != 0);
  EXPECT_AS_IN_C(-p + ~q + !r + +p);
  EXPECT_AS_IN_C(p & 4 ? q : r ? 5 : 6);
  EXPECT_AS_IN_C((p + 1) * 3 - 4 == 20);
}

TEST(Expression, IsDefinedOnEveryInput) {
  Bench bench;
  EXPECT_EQ(bench("p / (q - 2) + p % (q - 2)"), 0);
  EXPECT_EQ(bench("p << 64"), 0);
  EXPECT_EQ(bench("p << r"), 0);
  EXPECT_EQ(bench("r >> 200"), -1);
  EXPECT_EQ(bench("(1 << 63) / (r + 2)"), INT64_MIN);
}

TEST(Expression, ReadsMemoryLittleEndianAndKnowsWhere) {
  Bench bench;
  EXPECT_EQ(bench("byte[table + p]"), 0x37);
  EXPECT_EQ(bench("word[table + p * 2]"), 0x3F3E);
  EXPECT_EQ(bench("word[$FFFF]"), 0x00FF);
  const Expression split = bench.compile("byte[table + p] | byte[p] << 8");
  EXPECT_EQ(split.addresses(bench.frame()), (std::vector<Location>{unbanked(0x1237), unbanked(7)}));
  EXPECT_FALSE(split.follows_pointer());
  EXPECT_TRUE(bench.compile("byte[word[table] + p]").follows_pointer());
}

std::string random_text(Random& random, int depth) {
  constexpr std::array kLeaves{"p", "q", "r", "0", "1", "8", "table"};
  constexpr std::array kOperators{"+", "-", "*", "<<", ">>", "&", "|", "==", "!=", "<", "&&", "||"};
  if (depth == 0 || random.one_in(4)) return kLeaves[random.below(kLeaves.size())];
  const std::string left = random_text(random, depth - 1), right = random_text(random, depth - 1);
  switch (random.below(8)) {
    case 0: return "!" + left;
    case 1: return "word[" + left + "]";
    case 2: return "(" + left + " ? " + right + " : q)";
    default: return "(" + left + kOperators[random.below(kOperators.size())] + right + ")";
  }
}

TEST(Expression, GivesTheSameWhetherItsOperandsAreConstantsOrVariables) {
  Bench bench;
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string text = random_text(random, 4);
    std::string constant;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool is_variable = text[i] >= 'p' && text[i] <= 'r' && text[i + 1] != 'd';
      constant +=
          is_variable ? "(" + std::to_string(bench.slots[text[i] - 'p']) + ")" : std::string(1, text[i]);
    }
    ASSERT_EQ(bench(text), bench(constant)) << text;
  }
}

TEST(Expression, SaysWhatIsWrongWithItsText) {
  Bench bench;
  EXPECT_TRUE(contains(bench.error(" "), "empty"));
  EXPECT_TRUE(contains(bench.error("p +"), "at the end"));
  EXPECT_TRUE(contains(bench.error("p q"), "expected an operator"));
  EXPECT_TRUE(contains(bench.error("p = 0"), "'=='"));
  EXPECT_TRUE(contains(bench.error("byte[p"), "expected ']'"));
  EXPECT_TRUE(contains(bench.error("table[p]"), "byte[table + ...]"));
  EXPECT_TRUE(contains(bench.error("$1G"), "no 64-bit number"));
  EXPECT_TRUE(contains(bench.error("p / 0"), "division by zero"));
  EXPECT_TRUE(contains(bench.error(std::string(100'000, '-') + "p"), "64 deep"));
  EXPECT_EQ(bench("0 ? 1 / 0 : 5"), 5);
}

}  // namespace
}  // namespace listcheck::detail
