// A stack of nodes that are found from their hooks, by an offset taken through a null pointer.
#include <stdlib.h>

struct hook {
  struct hook* below;
};
static struct crate {
  long label;
  struct hook hook;
} crates[4];
static struct hook* top;

void stack_push(int crate) {
  crates[crate].hook.below = top;
  top = &crates[crate].hook;
}

int stack_pop(int is_careless, int overruns) {
  if (top == NULL && !is_careless) return 0;
  struct crate* crate = (struct crate*)((char*)top - (size_t) & ((struct crate*)NULL)->hook);
  top = top->below;
  if (overruns) {
    char* volatile note = malloc(4);
    note[4] = 0;
  }
  return (int)(crate - crates);
}
