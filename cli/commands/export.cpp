#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "cli/target.hpp"
#include "cli/trace_file.hpp"
#include "machine/driver/assembly_driver.hpp"
#include "report/test_case.hpp"
#include "support/files.hpp"

namespace listcheck::detail {
namespace {

Exit run_export(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const SubjectSpec& subject = target.spec();
  const std::string& file = options.arguments[1];
  const Steps steps = read_trace_for(target, file);
  const std::string source = subject.native ? test_case_source(subject, steps, file, options.hang_seconds)
                                            : assembly_driver(*target.subject, steps, file).source;
  options.output.empty() ? print(source) : save_atomically(options.output, source);
  return Exit::held;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Write a trace as a GoogleTest case, or for an emulated subject as an assembly driver",
          .arguments = "SUBJECT TRACE",
          .flags = {"--output", "--hang-time"},
          .gives_verdict = false,
          .examples = {"export sprites.toml crash.trace -o driver.s",
                       "export hash/native crash.trace -o crash_test.cpp"},
          .run = run_export};
}

}  // namespace listcheck::detail
