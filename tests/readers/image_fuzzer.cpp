// Any bytes are an image that keeps its promises, or an InputError. The last byte picks the name and options.
#include <cstdlib>

#include "machine/image/image.hpp"
#include "support/errors.hpp"

using namespace listcheck::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  constexpr const char* kNames[] = {"a.bin", "a.prg", "a.hex", "a.gb",  "a.tap", "a.nex", "A.IHX", "",
                                    "a.nes", "a.sms", "a.sna", "a.xex", "a.gg",  "a.rom", "a.gbc", "a.com"};
  const unsigned choice = data[size - 1];
  ImageOptions options;
  if ((choice & 0x10) != 0) options.at = (choice & 0x20) != 0 ? 0xFFF0 : 0;
  if ((choice & 0x80) != 0) options.bank = choice >> 5 & 3;
  options.is_whole = size % 2 == 0;
  try {
    const Image image =
        read_image(kNames[choice & 15], {reinterpret_cast<const char*>(data), size - 1}, options);
    if (image.segments.empty() && image.whole.parts.empty()) std::abort();
    std::size_t end = 0;
    for (const Segment& segment : image.segments) {
      if (segment.bank) continue;
      if (segment.bytes.empty() || segment.address < end) std::abort();
      end = segment.address + segment.bytes.size();
    }
    if (end > 0x10000) std::abort();
  } catch (const InputError&) {
  }
  return 0;
}
