; A used list and a free list over one pool of objects, linked by pointers, for the Game Boy. The object freed
; first is reused first, so a stale pointer stays harmless for as long as it can.
;
; Objects are 32 bytes and aligned, so a field is reached by changing L alone. A routine takes an object in HL,
; and gives one there with carry clear, or null with carry set. A pointer's high byte alone tells null.

        .ifndef CAPACITY
CAPACITY = 128
        .endif
        .if CAPACITY < 1 || CAPACITY > 240
        .error "CAPACITY must be 1 to 240"
        .endif

; The code steps L from one field to the next. The bytes after the id are the game's.
OBJ_PREV = 0                    ; not kept up while the object is free
OBJ_NEXT = 2
OBJ_ID   = 4                    ; its position in the pool
OBJ_SIZE = 32

        .global CAPACITY, OBJ_PREV, OBJ_NEXT, OBJ_ID, OBJ_SIZE, used_first, used_last
        .global obj_init, obj_add_front, obj_add_back, obj_add_before, obj_add_after, obj_delete, obj_find

        .section .bss           ; link it at a multiple of OBJ_SIZE
obj_pool:       .space CAPACITY*OBJ_SIZE
; A list's last and first lie as an object's prev and next do, so a list can stand in for a null neighbour.
used_last:      .space 2
used_first:     .space 2
free_last:      .space 2
free_first:     .space 2

        .text

; Frees every object, in order.
obj_init:
        ld hl,used_last
        xor a
        ld (hl+),a
        ld (hl+),a
        ld (hl+),a
        ld (hl+),a
        ld de,obj_pool+(CAPACITY-1)*OBJ_SIZE
        ld (hl),e
        inc l
        ld (hl),d
        ld h,d
        ld l,e
        ld d,a                  ; DE = the object after HL
        ld e,a
        ld bc,-OBJ_SIZE
        ld a,CAPACITY
.Lobject:
        dec a
        set 2,l                 ; OBJ_ID
        ld (hl-),a
        ld (hl),d
        dec l
        ld (hl),e
        res 1,l                 ; from OBJ_NEXT to the start
        ld d,h
        ld e,l
        add hl,bc
        or a
        jr nz,.Lobject
        ld hl,free_first
        ld (hl),e
        inc l
        ld (hl),d
        ret

; Puts a new object at the back of the used list.
obj_add_back:
        ld hl,used_last

; Puts a new object before the used one in HL.
obj_add_before:
        ld a,(hl+)
        ld c,a
        ld b,(hl)
        jr add_after_bc

; Puts a new object at the front of the used list.
obj_add_front:
        ld hl,0

; Puts a new object after the used one in HL.
obj_add_after:
        ld b,h
        ld c,l

add_after_bc:
        ld hl,free_first
        ld a,(hl+)
        ld h,(hl)
        ld l,a
        ld a,h
        cp 1
        ret c
        ld d,h                  ; DE = the new object
        ld e,l
        ld a,c
        ld (hl+),a
        ld a,b
        ld (hl+),a
        ld a,(hl+)
        ld (free_first),a
        ld a,(hl-)
        ld (free_first+1),a
        or a
        jr nz,.Ltaken
        ld (free_last),a
        ld (free_last+1),a
.Ltaken:
        ld a,b
        or a
        jr nz,.Lforward
        ld bc,used_last
.Lforward:                      ; its next is BC's next, and BC's next is DE
        set 1,c                 ; OBJ_NEXT
        ld a,(bc)
        ld (hl+),a
        ld a,e
        ld (bc),a
        inc c
        ld a,(bc)
        ld (hl-),a
        ld l,(hl)
        ld h,a
        or a
        jr nz,.Lbackward
        ld hl,used_last
.Lbackward:
        ld a,d
        ld (bc),a
        ld a,e
        ld (hl+),a
        ld (hl),d
        ld h,d
        ld l,e
        ret

; HL = a neighbour, or the list if that is null. Needs A = 0.
        .macro neighbour high, low, list
        ld h,\high
        ld l,\low
        cp h
        jr nz,1f
        ld hl,\list
1:
        .endm

; Moves the used object in HL to the back of the free list.
; Out: DE = the object
obj_delete:
        push hl
        ld a,(hl+)
        ld c,a
        ld a,(hl+)
        ld b,a                  ; BC = prev
        xor a
        ld e,(hl)
        ld (hl+),a
        ld d,(hl)               ; DE = next
        ld (hl),a
        neighbour b, c, used_last
        set 1,l                 ; OBJ_NEXT
        ld (hl),e
        inc l
        ld (hl),d
        neighbour d, e, used_last
        ld (hl),c
        inc l
        ld (hl),b
        pop de
        ld hl,free_last
        ld c,(hl)
        ld (hl),e
        inc l
        ld b,(hl)
        ld (hl),d
        neighbour b, c, free_last
        set 1,l                 ; OBJ_NEXT
        ld (hl),e
        inc l
        ld (hl),d
        ret

; Walks the used list to the object whose id is C.
; Keeps: BC, DE
obj_find:
        ld hl,used_first
.Lwalk: ld a,(hl+)
        ld h,(hl)
        ld l,a
        ld a,h
        or a
        jr z,.Labsent
        set 2,l                 ; OBJ_ID
        ld a,(hl-)
        dec l
        cp c
        jr nz,.Lwalk
        res 1,l                 ; from OBJ_NEXT to the start
        ret
.Labsent:
        scf
        ret
