// Which files make up a machine: its own, its base, and that of the cartridge's mapper.
#include "machine/descriptor/machine_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/image/cartridge.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

MachineFile::MachineFile(std::string_view name) : name_(lower_case(trim(name))) { add_built_in(name_); }

MachineFile::MachineFile(const std::string& path, std::string_view bytes) : name_(path) { add(path, bytes); }

void MachineFile::add_built_in(std::string_view name) {
  std::vector<std::string> names;
  for (const BuiltInMachine& machine : built_in_machines()) {
    if (same_ignoring_case(machine.name, name)) return add(std::string(name), machine.text);
    names.emplace_back(machine.name);
  }
  std::sort(names.begin(), names.end());
  throw InputError(fmt::format(
      "there is no machine {}: the built-in ones are {}, and for another, give the path of a .toml "
      "file that describes it (docs/banks.md){}",
      in_quotes(name), join(names, ", "), did_you_mean(name, names)));
}

void MachineFile::add(const std::string& file, std::string_view bytes) {
  Part part{file, parse_document(file, bytes)};
  try {
    const Table top(&part.document, kMachineKeys);
    if (const TomlEntry* base = top.find("base"); base != nullptr && parts_.empty()) {
      try {
        add_built_in(trim(text_of(*base)));
      } catch (const InputError& error) {
        fail(*base, error.what());
      }
    }
    if (parts_.empty()) top.require("cpu", kCpuChoices);
    if (const TomlEntry* cpu = top.find("cpu")) cpu_ = static_cast<Cpu>(choice_of(*cpu, kCpuNames));
    for (const TomlEntry& banks : members_of(top.find("banks"))) {
      for (const TomlEntry& kind : items_of(Table(&banks, kBanksKeys).find("holds"))) {
        const std::string word = lower_case(trim(text_of(kind)));
        if (word == "raw" || word == "gb" || word == "sms") raw_means_ = word;
      }
    }
  } catch (const Mistake& mistake) {
    throw InputError(file, mistake.line, mistake.cause);
  }
  parts_.push_back(std::move(part));
}

// Only a machine that nothing builds on is asked for its cartridges.
void MachineFile::add_cartridge(const Image* cartridge) {
  const TomlEntry* listed = Table(&parts_.back().document, kMachineKeys).find("cartridges");
  if (listed == nullptr) return;
  std::vector<std::string> known;
  for (const TomlEntry& entry : members_of(listed)) {
    const auto is_it = [&](const TomlEntry& number) {
      return parse_number(number.text) == cartridge->whole.mapper;
    };
    if (cartridge == nullptr || std::any_of(items_of(&entry).begin(), items_of(&entry).end(), is_it))
      return add_built_in(std::string(entry.key));
    known.push_back(entry.key);
  }
  if (cartridge == nullptr) return;
  const std::uint32_t number = *cartridge->whole.mapper;
  const std::string_view name = mapper_name(cartridge->format, number);
  throw InputError(fmt::format(
      "{} has {}{}, which listcheck does not know; it knows {}. Describe the mapper in a file that "
      "begins with base = \"{}\" (docs/banks.md), and give its path as 'machine'",
      printable(cartridge->name),
      cartridge->format == ImageFormat::nes ? fmt::format("mapper {}", number)
                                            : fmt::format("the cartridge type ${:02X}", number),
      name.empty() ? "" : fmt::format(" ({})", name), join(known, ", "), printable(name_)));
}

Hardware MachineFile::build(std::span<const Image> images) {
  const auto cartridge = std::find_if(images.begin(), images.end(),
                                      [](const Image& image) { return image.whole.mapper.has_value(); });
  try {
    add_cartridge(cartridge != images.end() ? &*cartridge : nullptr);
  } catch (const Mistake& mistake) {
    throw InputError(parts_.back().file, mistake.line, mistake.cause);
  }
  Hardware hardware = read_hardware(parts_, images);
  hardware.name = name_;
  return hardware;
}

}  // namespace listcheck::detail
