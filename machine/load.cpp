#include "machine/load.hpp"

#include "machine/run/emulated_subject.hpp"

namespace listcheck::detail {

std::unique_ptr<Subject> load_descriptor(const std::string& path, const std::string& name,
                                         const FileSource& files) {
  Descriptor descriptor = read_descriptor(path, files);
  descriptor.description.name = name;
  auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
  subject->choose_init_noise();
  subject->note_unwritten_fields();
  return subject;
}

}  // namespace listcheck::detail
