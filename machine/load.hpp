// The way into machine/: from a descriptor to a subject that runs on an emulated CPU.
#pragma once

#include <listcheck/detail/subject.hpp>
#include <memory>
#include <string>

#include "machine/descriptor/file_source.hpp"
#include "support/files.hpp"

namespace listcheck::detail {

// `name` becomes the subject's. Throws InputError, which names the file and line of the mistake.
std::unique_ptr<Subject> load_descriptor(const std::string& path, const std::string& name,
                                         const FileSource& files = read_bytes);

// Reads each source file that a report may quote, so that was_read knows it. A native subject has none.
void read_sources(Subject& subject);

}  // namespace listcheck::detail
