// Parallel arrays in C, with functions that give nothing, more arguments than the model has, and free slots
// on a stack that grows downward.

// clang-format off
// ops: init=_shots_init push_front=_shot_fire remove=_shot_kill move_back=_shot_move reverse=_shots_turn
// fault 1: a moved shot keeps its link
// fault 2: a shot killed in the second layer is not given back
// clang-format on

#define SHOTS 24

unsigned char shot_next[SHOTS + 1], shot_x[SHOTS + 1], shot_y[SHOTS + 1], shot_layer[SHOTS + 1];
unsigned char layer_first[4];
unsigned char idle[SHOTS], flying;

void shots_init(void) {
  unsigned char i;
  for (i = 0; i < SHOTS; ++i) idle[i] = i + 1;
  flying = 0;
}

void shot_fire(unsigned char x, unsigned char y, unsigned char layer) {
  unsigned char shot;
  if (flying == SHOTS) return;
  shot = idle[flying++];
  shot_x[shot] = x;
  shot_y[shot] = y;
  shot_layer[shot] = layer;
  shot_next[shot] = layer_first[layer];
  layer_first[layer] = shot;
}

static unsigned char* link_to(unsigned char layer, unsigned char shot) {
  unsigned char* link = &layer_first[layer];
  while (*link != shot) link = &shot_next[*link];
  return link;
}

void shot_kill(unsigned char shot) {
  *link_to(shot_layer[shot], shot) = shot_next[shot];
  if (FAULT != 2 || shot_layer[shot] != 1) idle[--flying] = shot;
}

void shot_move(unsigned char shot, unsigned char layer) {
  *link_to(shot_layer[shot], shot) = shot_next[shot];
  *link_to(layer, 0) = shot;
  if (FAULT != 1) shot_next[shot] = 0;
  shot_layer[shot] = layer;
}

void shots_turn(unsigned char layer) {
  unsigned char shot = layer_first[layer], turned = 0;
  while (shot) {
    unsigned char next = shot_next[shot];
    shot_next[shot] = turned;
    turned = shot;
    shot = next;
  }
  layer_first[layer] = turned;
}
