// The machine that a cartridge runs in, as a descriptor's `machine` key would give it.
#pragma once

#include <memory>

#include "machine/image/image.hpp"
#include "machine/starter/starter.hpp"

namespace listcheck::detail {
struct Descriptor;
}

namespace listcheck::detail::starter {

// Empty for what is no cartridge.
std::string_view machine_of(ImageFormat format);

// Only the hardware, the images and the symbols mean anything. Null without a `machine`, or if that does not
// take the cartridge, as for an unknown mapper. `bank` is mapped in at first.
std::shared_ptr<const Descriptor> load_cartridge(const StarterOptions& options, std::string_view machine,
                                                 std::optional<std::uint32_t> bank);

// The ROM that is mapped in at first, from `first` to the end of memory.
Segment mapped_rom(const Descriptor& machine, std::uint16_t first);

}  // namespace listcheck::detail::starter
