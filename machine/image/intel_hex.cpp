// A record is ":", then in hex: a count, a 16-bit address, a type, the data, and a byte that makes the sum 0.
#include "machine/image/intel_hex.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kFrame = 5;  // the bytes of a record besides its data
constexpr std::size_t kBytesToDetect = 4096;

enum RecordType : std::uint8_t { kData, kEnd, kSegmentBase, kSegmentStart, kLinearBase, kLinearStart };

struct Record {
  std::uint32_t address = 0;
  unsigned type = kData;
  std::string data;
};

unsigned byte_at(std::string_view bytes, std::size_t at) { return static_cast<unsigned char>(bytes[at]); }
unsigned word_at(std::string_view bytes, std::size_t at) {
  return byte_at(bytes, at) << 8 | byte_at(bytes, at + 1);
}

std::optional<std::string> record_bytes(std::string_view line) {
  if (!line.starts_with(':') || line.size() % 2 == 0 || line.size() < 1 + 2 * kFrame) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 1; at < line.size(); at += 2) {
    unsigned byte = 0;
    const char* end = line.data() + at + 2;
    if (std::from_chars(line.data() + at, end, byte, 16).ptr != end) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Record parse_record(const std::string& file, std::size_t number, std::string_view line) {
  const std::optional<std::string> bytes = record_bytes(line);
  if (!bytes) throw InputError(file, number, in_quotes(line) + " is not an Intel hex record");
  const std::size_t held = bytes->size() - kFrame;
  if (byte_at(*bytes, 0) != held) {
    throw InputError(
        file, number,
        fmt::format("the record announces {} and holds {}", counted(byte_at(*bytes, 0), "byte"), held));
  }
  unsigned sum = 0;
  for (std::size_t at = 0; at + 1 < bytes->size(); ++at) sum += byte_at(*bytes, at);
  const unsigned stated = byte_at(*bytes, bytes->size() - 1);
  if (((sum + stated) & 0xFF) != 0) {
    throw InputError(file, number,
                     fmt::format("bad checksum: the record has ${:02X}, and its bytes need ${:02X}", stated,
                                 (0 - sum) & 0xFF));
  }
  return {word_at(*bytes, 1), byte_at(*bytes, 3), bytes->substr(4, held)};
}

bool is_remark(std::string_view line) { return line.empty() || line[0] == ';' || line[0] == '#'; }

}  // namespace

bool looks_like_intel_hex(std::string_view bytes) {
  const std::string start = decode_text(bytes.substr(0, kBytesToDetect));
  for (std::string_view rest = start; !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    if (!is_remark(line)) return record_bytes(line).has_value();
  }
  return false;
}

void load_intel_hex(const std::string& file, std::string_view bytes, Canvas& canvas) {
  const std::string text = decode_text(bytes);
  std::uint64_t base = 0;
  std::size_t last_record = 0;
  bool ended = false;
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = trim(take_line(rest));
    if (is_remark(line)) continue;
    const Record record = parse_record(file, number, line);
    last_record = number;
    // CP/M tools end with an empty data record. Records after an end belong to a file that was appended.
    ended = record.type == kEnd || (record.type == kData && record.data.empty());
    switch (record.type) {
      case kData: canvas.put(base + record.address, record.data, number); break;
      case kEnd: base = 0; break;
      case kSegmentBase:
      case kLinearBase:
        if (record.data.size() != 2) throw InputError(file, number, "an extended address must have 2 bytes");
        base = std::uint64_t{word_at(record.data, 0)} << (record.type == kSegmentBase ? 4 : 16);
        break;
      case kSegmentStart:
      case kLinearStart: break;
      default:
        throw InputError(file, number, fmt::format("Intel hex has no record type ${:02X}", record.type));
    }
  }
  if (last_record != 0 && !ended) {
    throw InputError(file, last_record, "the file is cut short: its end record, :00000001FF, is missing");
  }
}

}  // namespace listcheck::detail
