#include "machine/load.hpp"

#include "machine/run/dry_run.hpp"
#include "machine/run/emulated_subject.hpp"
#include "machine/run/memory_layout.hpp"
#include "machine/symbols/sources.hpp"

namespace listcheck::detail {

std::unique_ptr<Subject> load_descriptor(const std::string& path, const std::string& name,
                                         const FileSource& files) {
  Descriptor descriptor = read_descriptor(path, files);
  descriptor.spec.name = name;
  find_resting_banks(descriptor);
  descriptor.symbols.fit(memory_layout_of(descriptor));
  fit_to_dry_run(descriptor);
  auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
  subject->choose_init_noise();
  subject->cover_init_noise();
  subject->note_unwritten_fields();
  return subject;
}

void read_sources(Subject& subject) {
  auto* emulated = dynamic_cast<EmulatedSubject*>(&subject);
  if (emulated == nullptr) return;
  const Descriptor& descriptor = emulated->machine().descriptor();
  Sources sources(descriptor.file);
  for (const SourceLine& line : descriptor.symbols.first_lines()) sources.has(line);
}

}  // namespace listcheck::detail
