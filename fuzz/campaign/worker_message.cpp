#include "fuzz/campaign/worker_message.hpp"

#include <bit>

#include "props/names.hpp"
#include "search/contain/wire.hpp"

namespace listcheck::detail {

std::string WorkerMessage::packed() const {
  Packer packer;
  packer.number(static_cast<std::uint64_t>(kind));
  packer.number(entry);
  packer.text(input);
  packer.number(features.size());
  for (const Feature feature : features) packer.number(feature);
  packer.number(std::bit_cast<std::uint32_t>(broken));
  packer.number(follows_a_failure ? 1 : 0);
  return packer.bytes();
}

WorkerMessage WorkerMessage::unpack(std::string_view message) {
  Unpacker unpacker(message);
  WorkerMessage unpacked{
      .kind = static_cast<Kind>(unpacker.number()), .entry = unpacker.number(), .input = unpacker.text()};
  unpacked.features.resize(unpacker.count());
  for (Feature& feature : unpacked.features) feature = static_cast<Feature>(unpacker.number());
  unpacked.broken =
      std::bit_cast<PropertySet>(static_cast<std::uint32_t>(unpacker.number())) & all_properties();
  unpacked.follows_a_failure = unpacker.number() != 0;
  return unpacked;
}

}  // namespace listcheck::detail
