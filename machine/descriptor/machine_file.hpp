// Reads the files that describe a machine: the built-in ones, and the user's.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "machine/descriptor/table.hpp"
#include "machine/hardware/hardware.hpp"
#include "machine/image/image.hpp"

namespace listcheck::detail {

// Everything here throws InputError, which names the machine's file and line if the mistake is there.
class MachineFile {
 public:
  // A built-in one.
  explicit MachineFile(std::string_view name);
  MachineFile(const std::string& path, std::string_view bytes);

  Cpu cpu() const { return cpu_; }
  // For ImageOptions.
  std::string_view raw_means() const { return raw_means_; }
  // With the mapper and the sizes that the images call for.
  Hardware build(std::span<const Image> images);

  struct Part {
    std::string file;
    TomlEntry document;
  };

 private:
  void add(const std::string& file, std::string_view bytes);
  void add_built_in(std::string_view name);
  void add_cartridge(const Image* cartridge);

  std::string name_;
  std::vector<Part> parts_;  // a base before what builds on it
  Cpu cpu_ = Cpu::mos6502;
  std::string raw_means_;
};

// hardware_reader.cpp
Hardware read_hardware(std::span<const MachineFile::Part> parts, std::span<const Image> images);

inline constexpr TableKeys kMachineKeys{
    "machine", "a machine file",
    "base cpu decimal io work_ram registers start cartridges banks window write read"};
inline constexpr TableKeys kBanksKeys{"banks", "a memory of [banks]", "kind size count holds"};

}  // namespace listcheck::detail
