/* A stack in globals, and faults that can be put on top of it. */
#pragma once

#include <stdint.h>

extern uint32_t pile[PILE_CAPACITY];
extern int pile_size;

int pile_push(uint32_t value);
int pile_pop(void);

/* Each spoils the top entry if the last few are just so. */
void pile_try_five_bytes(void);
void pile_try_two_words(void);

/* Counts its calls for as long as the process lives, whatever happens to the globals. */
int hoard(void);
