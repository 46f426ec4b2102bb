#include "machine/load.hpp"

#include "support/errors.hpp"

namespace listcheck::detail {

std::unique_ptr<Subject> load_descriptor(const std::string& path, const std::string&, const FileSource&) {
  throw SystemError(path + ": this build cannot run descriptors");
}

}  // namespace listcheck::detail
