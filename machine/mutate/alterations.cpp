// An instruction is altered as text, and assembled by looking for the change of one byte that disassembles to
// that text. So no opcode table is repeated here, and what a CPU cannot do drops out by itself.
#include "machine/mutate/alterations.hpp"

#include <cctype>
#include <map>

namespace listcheck::detail {
namespace {

// A word is replaced by the first of those after it, going round, that makes an instruction.
using Ring = std::vector<std::string_view>;

struct Rings {
  Alteration alteration;
  std::vector<Ring> rings;
};

// clang-format off
const std::vector<Rings> k6502Rings{
    {Alteration::branch, {{"beq", "bne"}, {"bcc", "bcs"}, {"bpl", "bmi"}, {"bvc", "bvs"}, {"bbr", "bbs"}}},
    {Alteration::reg, {{"x", "y"}, {"lda", "ldx", "ldy"}, {"sta", "stx", "sty"}, {"stz", "sta"}, {"cmp", "cpx", "cpy"},
                       {"inx", "iny"}, {"dex", "dey"}, {"tax", "tay"}, {"txa", "tya"}, {"pha", "phx", "phy"},
                       {"pla", "plx", "ply"}}},
    {Alteration::operation, {{"inc", "dec"}, {"inx", "dex"}, {"iny", "dey"}, {"adc", "sbc"}, {"and", "ora"},
                             {"eor", "ora"}, {"asl", "rol"}, {"lsr", "ror"}, {"clc", "sec"}, {"cli", "sei"},
                             {"cld", "sed"}, {"rmb", "smb"}, {"trb", "tsb"}}}};

const std::vector<Rings> k8080Rings{
    {Alteration::branch, {{"z", "nz"}, {"c", "nc"}, {"pe", "po"}, {"p", "m"}}},
    {Alteration::reg, {{"a", "b", "c", "d", "e", "h", "l"}, {"bc", "de", "hl"}, {"af", "bc"}, {"ix", "iy"},
                       {"ixh", "ixl"}, {"iyh", "iyl"}}},
    {Alteration::operation, {{"inc", "dec"}, {"add", "adc"}, {"sbc", "adc"}, {"sub", "cp"}, {"and", "or"}, {"xor", "or"},
                             {"set", "res"}, {"rla", "rlca"}, {"rra", "rrca"}, {"sla", "rl"}, {"srl", "rr"},
                             {"sra", "srl"}, {"scf", "ccf"}, {"di", "ei"}, {"ldi", "ldd"}, {"ldir", "lddr"},
                             {"cpi", "cpd"}, {"cpir", "cpdr"}, {"hl+", "hl-"}}}};
// clang-format on

const Ring kBits{"0", "1", "2", "3", "4", "5", "6", "7"};

// Words, numbers that begin with $, single digits, and single marks.
std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  while (!text.empty()) {
    const auto continues = [&](unsigned char c) {
      return text[0] == '$' ? std::isxdigit(c) : std::isalpha(text[0]) && std::isalpha(c);
    };
    std::size_t length = 1;
    while (length < text.size() && continues(text[length])) ++length;
    if (text.starts_with("hl+") || text.starts_with("hl-")) length = 3;
    tokens.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

class Alterer {
 public:
  Alterer(Cpu cpu, const CodeBytes& code)
      : cpu_(cpu),
        code_(code),
        instruction_(disassemble(cpu, code, 0)),
        tokens_(tokens_of(instruction_.text)) {
    for (std::size_t place = 0; place < instruction_.length; ++place) {
      CodeBytes other = code;
      for (unsigned byte = 0; byte <= 0xFF; ++byte) {
        other[place] = static_cast<std::uint8_t>(byte);
        if (disassemble(cpu, other, 0).length == instruction_.length)
          neighbours_.try_emplace(tokens_at(other), other);
      }
    }
  }

  std::vector<Altered> all() {
    if (tokens_.front() == "nop") return {};
    CodeBytes nops;
    nops.fill(is_6502(cpu_) ? 0xEA : 0x00);
    altered_.push_back({Alteration::drop, nops});
    for (const Rings& kind : is_6502(cpu_) ? k6502Rings : k8080Rings) {
      // On a Z80, c is a condition in a branch and a register elsewhere.
      if ((kind.alteration == Alteration::branch) == instruction_.conditional) replace_words(kind);
    }
    // A jump that lands a byte away would be noticed by anything, and so says nothing about the checks.
    if (instruction_.flow == Flow::onward) nudge_numbers();
    replace_words({Alteration::operand, {kBits}});
    return std::move(altered_);
  }

 private:
  std::vector<std::string> tokens_at(const CodeBytes& code) const {
    return tokens_of(disassemble(cpu_, code, 0).text);
  }

  void replace_words(const Rings& kind) {
    for (std::size_t place = 0; place < tokens_.size(); ++place) {
      for (const Ring& ring : kind.rings) {
        if (replace_word(kind.alteration, place, ring)) break;
      }
    }
  }

  bool replace_word(Alteration alteration, std::size_t place, const Ring& ring) {
    const auto start =
        static_cast<std::size_t>(std::find(ring.begin(), ring.end(), tokens_[place]) - ring.begin());
    std::vector<std::string> wanted = tokens_;
    for (std::size_t i = 1; start < ring.size() && i < ring.size(); ++i) {
      wanted[place] = ring[(start + i) % ring.size()];
      const auto found = neighbours_.find(wanted);
      // A copy of a register to itself is the drop over again.
      const bool is_idle = wanted.size() == 5 && wanted[0] == "ld" && wanted[2] == wanted[4];
      if (found == neighbours_.end() || is_idle) continue;
      altered_.push_back({alteration, found->second});
      return true;
    }
    return false;
  }

  // Whether the byte is all or part of a number, and not of the opcode.
  bool holds_number(std::size_t place) const {
    CodeBytes other = code_;
    other[place] ^= 1;
    const std::vector<std::string> tokens = tokens_at(other);
    const auto is_alike = [](const std::string& left, const std::string& right) {
      return left == right || (left[0] == '$' && right[0] == '$');
    };
    return tokens != tokens_ &&
           std::equal(tokens.begin(), tokens.end(), tokens_.begin(), tokens_.end(), is_alike);
  }

  void nudge_numbers() {
    const auto numbers = std::count_if(tokens_.begin(), tokens_.end(),
                                       [](const std::string& token) { return token[0] == '$'; });
    for (std::size_t place = 1; place < instruction_.length; ++place) {
      if (!holds_number(place)) continue;
      const bool is_word = numbers == 1 && place + 1 < instruction_.length && holds_number(place + 1);
      for (const int step : {1, -1}) {
        CodeBytes other = code_;
        const int nudged = code_[place] + step;
        other[place] = static_cast<std::uint8_t>(nudged);
        if (is_word) other[place + 1] += nudged >> 8;
        altered_.push_back({Alteration::operand, other});
      }
      if (is_word) return;
    }
  }

  Cpu cpu_;
  CodeBytes code_;
  Instruction instruction_;
  std::vector<std::string> tokens_;
  std::map<std::vector<std::string>, CodeBytes> neighbours_;  // one byte away, and as long
  std::vector<Altered> altered_;
};

}  // namespace

std::vector<Altered> alterations_of(Cpu cpu, const CodeBytes& code) { return Alterer(cpu, code).all(); }

}  // namespace listcheck::detail
