#pragma once

namespace listcheck::detail {

// A closed standard stream leaves its number to the next file or socket, which then gets what is printed and
// is replaced in every child. This takes the number, and using the stream still fails.
void reserve_closed_streams();

}  // namespace listcheck::detail
