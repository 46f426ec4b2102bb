#include "support/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <initializer_list>

namespace listcheck::detail {

void reserve_closed_streams() {
  // `open` gives the lowest free number. With /dev/null here, /dev/stdin would read as an empty trace.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/", O_PATH);
  }
}

}  // namespace listcheck::detail
