// Puts the assembled subjects in the catalog. They load like any user's descriptor, but from memory.
#include <filesystem>
#include <listcheck/detail/catalog.hpp>

#include "impls/assembled.hpp"
#include "machine/load.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

std::unique_ptr<Subject> load(const AssembledSubject& subject) {
  const FileSource files = [subject](const std::string& path, std::size_t) {
    for (const AssembledFile& file : subject.files) {
      if (std::filesystem::path(path).filename() == file.name) return std::string(file.bytes);
    }
    throw InputError(path, "no such file");
  };
  return load_descriptor(std::string(subject.files.front().name), std::string(subject.name), files);
}

[[maybe_unused]] const bool kAreRegistered = [] {
  for (const AssembledSubject& subject : assembled_subjects()) {
    const Registration entry([subject](const std::string&) { return load(subject); }, subject.faulty,
                             std::string(subject.name), std::string(subject.summary));
  }
  return true;
}();

}  // namespace
}  // namespace listcheck::detail
