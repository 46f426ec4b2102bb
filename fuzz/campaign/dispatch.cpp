#include "fuzz/campaign/dispatch.hpp"

#include <bit>

#include "props/names.hpp"
#include "search/contain/wire.hpp"

namespace listcheck::detail {

std::string Dispatch::packed() const {
  Packer packer;
  packer.number(static_cast<std::uint64_t>(kind));
  packer.number(specimen);
  packer.text(input);
  packer.number(features.size());
  for (const Feature feature : features) packer.number(feature);
  packer.number(std::bit_cast<std::uint32_t>(broken));
  packer.number(follows_a_failure ? 1 : 0);
  return packer.bytes();
}

Dispatch Dispatch::unpack(std::string_view message) {
  Unpacker unpacker(message);
  Dispatch dispatch{
      .kind = static_cast<Kind>(unpacker.number()), .specimen = unpacker.number(), .input = unpacker.text()};
  dispatch.features.resize(unpacker.count());
  for (Feature& feature : dispatch.features) feature = static_cast<Feature>(unpacker.number());
  dispatch.broken =
      std::bit_cast<PropertySet>(static_cast<std::uint32_t>(unpacker.number())) & all_properties();
  dispatch.follows_a_failure = unpacker.number() != 0;
  return dispatch;
}

}  // namespace listcheck::detail
