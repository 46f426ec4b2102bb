; A used list and a free list over one pool of objects, a page to each, for the Game Boy. The object freed first
; is reused first, so a stale link stays harmless for as long as it can.
;
; H is the object and L the field, so a link is one byte, and `ld l,n` reaches any field. Page 0 is null. A routine
; takes an object in H, and gives one there with carry clear, or null with carry set. All but obj_init keep DE.

        .ifndef CAPACITY
CAPACITY = 24
        .endif
        .if CAPACITY < 1 || CAPACITY > 31
        .error "CAPACITY must be 1 to 31"
        .endif

; The code steps L from one field to the next. The bytes after the id are the game's.
OBJ_PREV = 0                    ; not kept up while the object is free
OBJ_NEXT = 1
OBJ_ID   = 2                    ; its position in the pool

        .global CAPACITY, OBJ_PREV, OBJ_NEXT, OBJ_ID, used_first, used_last
        .global obj_init, obj_add_front, obj_add_back, obj_add_before, obj_add_after, obj_delete, obj_find

        .section .bss           ; link it at the start of a page
obj_pool:       .space CAPACITY*256
; These two lie as an object's prev and next do, so their page can stand in for a null neighbour.
used_last:      .space 1
used_first:     .space 1
free_last:      .space 1
free_first:     .space 1

        .text

; Frees every object, in order.
obj_init:
        ld hl,used_last
        xor a
        ld (hl+),a
        ld (hl+),a
        ld b,a                  ; B = the object after H
        ld a,h
        dec a
        ld (hl),a
        ld a,CAPACITY
.Lobject:
        dec h
        dec a
        ld l,OBJ_ID
        ld (hl-),a
        ld (hl),b
        ld b,h
        jr nz,.Lobject
        ld a,h
        ld (free_first),a
        ret

; H = a neighbour, or the used list if that is null. Keeps carry.
        .macro neighbour object
        ld h,\object
        inc h
        dec h
        jr nz,1f
        ld h,used_last>>8
1:
        .endm

; Puts a new object at the back of the used list.
obj_add_back:
        ld h,used_last>>8

; Puts a new object before the used one in H.
obj_add_before:
        ld l,OBJ_PREV
        ld b,(hl)
        jr add_after_b

; Puts a new object at the front of the used list.
obj_add_front:
        ld h,0

; Puts a new object after the used one in H.
obj_add_after:
        ld b,h

add_after_b:
        ld a,(free_first)
        ld h,a
        cp 1
        ret c
        ld c,a                  ; C = the new object
        ld l,OBJ_PREV
        ld a,b
        ld (hl+),a
        ld a,(hl)
        ld (free_first),a
        or a
        jr nz,.Ltaken
        ld (free_last),a
.Ltaken:
        neighbour b
        ld a,(hl)
        ld (hl),c
        ld h,c
        ld (hl-),a
        neighbour a
        ld (hl),c
        ld h,c
        ret

; Moves the used object in H to the back of the free list.
; Out: A = the object
obj_delete:
        ld l,OBJ_PREV
        ld a,(hl+)
        ld b,a
        ld c,(hl)
        ld (hl),0
        ld a,h
        neighbour b
        ld (hl),c
        dec l
        neighbour c
        ld (hl),b
        ld hl,free_last
        ld b,(hl)
        ld (hl+),a
        inc b
        dec b
        jr z,.Lqueue
        ld h,b
        ld l,OBJ_NEXT
.Lqueue:
        ld (hl),a
        ret

; Walks the used list to the object whose id is C.
; Keeps: BC
obj_find:
        ld hl,used_first
.Lwalk: ld a,(hl+)
        ld h,a
        or a
        jr z,.Labsent
        ld a,(hl-)
        cp c
        jr nz,.Lwalk
        ret
.Labsent:
        scf
        ret
