// Any bytes are a descriptor or an InputError that names the file. Every file that it names exists.
#include <cstdlib>

#include "machine/descriptor/descriptor.hpp"
#include "support/errors.hpp"

using namespace listcheck::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto files = [&](const std::string& path, std::size_t) -> std::string {
    if (path == "a.toml") return {reinterpret_cast<const char*>(data), size};
    if (path.ends_with(".lbl")) return "al 000801 .init\nal 000802 .add\nal 002000 .links\nal 000002 .sp\n";
    return "\x01\x08\x60\x60\x60";
  };
  try {
    const Descriptor descriptor = read_descriptor("a.toml", files);
    const SubjectSpec& spec = descriptor.spec;
    if (descriptor.handles.nodes.size() != spec.capacity + spec.reserved) std::abort();
    if (descriptor.procedures.size() != spec.operations.size()) std::abort();
  } catch (const InputError& error) {
    if (!std::string_view(error.what()).starts_with("a.toml:")) std::abort();
  }
  return 0;
}
