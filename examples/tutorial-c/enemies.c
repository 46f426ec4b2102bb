// Enemies in three lanes, each a doubly linked list. It has a fault, which the tutorial finds.
#include <stdint.h>

#define MAX_ENEMIES 20
#define LANES 3

typedef struct Enemy {
  struct Enemy* next;
  struct Enemy* prev;
  uint8_t kind;
} Enemy;

Enemy* enemy_heads[LANES];
Enemy enemies[MAX_ENEMIES];
Enemy* enemy_spare;

void enemy_init(void) {
  uint8_t i;
  for (i = 1; i < MAX_ENEMIES; ++i) enemies[i - 1].next = &enemies[i];
  enemy_spare = enemies;
}

static Enemy* attach(Enemy** link, Enemy* prev, uint8_t kind) {
  Enemy* enemy = enemy_spare;
  if (!enemy) return 0;
  enemy_spare = enemy->next;
  enemy->kind = kind;
  enemy->prev = prev;
  enemy->next = *link;
  if (enemy->next) enemy->next->prev = enemy;
  *link = enemy;
  return enemy;
}

// These two give 0 when every enemy is in use.
Enemy* enemy_push_front(uint8_t lane, uint8_t kind) { return attach(&enemy_heads[lane], 0, kind); }
Enemy* enemy_insert_after(Enemy* leader, uint8_t kind) { return attach(&leader->next, leader, kind); }

void enemy_remove(uint8_t lane, Enemy* enemy) {
  Enemy** link = enemy->prev ? &enemy->prev->next : &enemy_heads[lane];
  *link = enemy->next;
  if (enemy->next && enemy->prev) enemy->next->prev = enemy->prev;
  enemy->next = enemy_spare;
  enemy_spare = enemy;
}

// The game would go here.
int main(void) { return 0; }
