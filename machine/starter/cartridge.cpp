#include "machine/starter/cartridge.hpp"

#include "machine/descriptor/descriptor.hpp"
#include "machine/run/memory.hpp"
#include "machine/starter/sheet.hpp"
#include "support/errors.hpp"

namespace listcheck::detail::starter {

std::string_view machine_of(ImageFormat format) {
  const bool is_cartridge =
      format == ImageFormat::game_boy || format == ImageFormat::nes || format == ImageFormat::sega;
  return is_cartridge ? kind_of(format) : "";
}

// By way of the least descriptor that loads, so that `check` will see the very same banks.
std::shared_ptr<const Descriptor> load_cartridge(const StarterOptions& options, std::string_view machine,
                                                 std::optional<std::uint32_t> bank) {
  if (machine.empty()) return nullptr;
  Sheet sheet;
  sheet.put("format", "1");
  sheet.put_text("machine", machine);
  sheet.put_text("model", "pool");
  sheet.put_text("image", options.image);
  std::vector<std::string> symbols;
  for (const std::string& file : options.symbols)
    symbols.push_back(symbols_value(toml_string(file), options));
  sheet.put("symbols", toml_list(symbols));
  sheet.table("memory");
  if (bank) sheet.put("bank", std::to_string(*bank));
  sheet.table("nodes");
  sheet.put("count", "1");
  sheet.table("ops.alloc");
  sheet.put("call", machine == "nes" ? "0xC000" : "0");
  sheet.put_text("result", "@a");
  const std::string name = "cartridge.toml";
  try {
    return std::make_shared<const Descriptor>(
        read_descriptor(name, [&](const std::string& file, std::size_t limit) {
          return file == name ? sheet.result().text : read_bytes(file, limit);
        }));
  } catch (const InputError&) {
    return nullptr;
  }
}

Segment mapped_rom(const Descriptor& machine, std::uint16_t first) {
  Memory memory;
  memory.load(machine);
  Segment rom{first};
  for (std::size_t at = first; at < kAddresses; ++at)
    rom.bytes.push_back(memory.byte(static_cast<std::uint16_t>(at)));
  return rom;
}

}  // namespace listcheck::detail::starter
