// The way into machine/: from a descriptor to a subject that runs on an emulated CPU.
#pragma once

#include <cstddef>
#include <functional>
#include <listcheck/detail/subject.hpp>
#include <memory>
#include <string>

#include "support/files.hpp"

namespace listcheck::detail {

// Gives a file's bytes, or throws InputError. Bundled subjects are read from memory through one.
using FileSource = std::function<std::string(const std::string& path, std::size_t limit)>;

// `name` becomes the description's. Throws InputError, which names the file and line of the mistake.
std::unique_ptr<Subject> load_descriptor(const std::string& path, const std::string& name,
                                         const FileSource& files = read_bytes);

}  // namespace listcheck::detail
