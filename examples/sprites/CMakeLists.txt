listcheck_add(check_sprites sprites_subject.cpp sprites.c)
