#include "fault.h"

#include <stdlib.h>
#include <string.h>

bool fault_is(const char* name) {
  const char* chosen = getenv("FAULT");
  return strcmp(chosen ? chosen : "", name) == 0;
}
