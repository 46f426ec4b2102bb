#include <stdio.h>
#include <stdlib.h>

// Counts its calls in the environment, which no reset reaches.
int hoard(void) {
  const char* before = getenv("HOARD");
  const int calls = before != NULL ? atoi(before) + 1 : 1;
  char text[16];
  snprintf(text, sizeof text, "%d", calls);
  setenv("HOARD", text, 1);
  return calls;
}
