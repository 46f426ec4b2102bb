#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether the environment's FAULT names this one; "" is for none. A subject for each fault would take minutes
// to compile.
bool fault_is(const char* name);

#ifdef __cplusplus
}
#endif
