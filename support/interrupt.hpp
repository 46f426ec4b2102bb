#pragma once

namespace listcheck::detail {

// From here on SIGINT and SIGTERM only ask for a stop. A second one ends the process at once.
void catch_interrupts();

// Long loops poll this, and end with what they have.
bool is_interrupted();

}  // namespace listcheck::detail
