; A used list and a free list over one pool of objects, linked by pointers. The object freed first is reused
; first, so a stale pointer stays harmless for as long as it can. For the Z80 and, with Z80N defined, the
; ZX Spectrum Next, whose multiply also finds an object from its id without a walk.
;
; A list is addressed through IX and an object through IY. The obj_ routines give an object in IY with carry
; clear, or null with carry set. The pool must lie outside page 0: a pointer's high byte alone tells null.

        .ifndef CAPACITY
CAPACITY = 128
        .endif
        .if CAPACITY < 1 || CAPACITY > 255
        .error "CAPACITY must be 1 to 255"
        .endif

; The code steps HL from one of the first three fields to the next. The bytes after these are the game's.
OBJ_PREV = 0
OBJ_NEXT = 2
OBJ_ID   = 4                    ; its position in the pool
        .ifdef Z80N
OBJ_USED = 5                    ; 0 while it is free
        .global OBJ_USED, obj_lookup
        .endif
OBJ_SIZE = 21

LIST_FIRST = 0
LIST_LAST  = 2

        .global CAPACITY, OBJ_PREV, OBJ_NEXT, OBJ_ID, OBJ_SIZE, used_first, used_last
        .global obj_init, obj_add_front, obj_add_back, obj_add_before, obj_add_after, obj_delete, obj_find

        .section .bss
used_first:     .space 2
used_last:      .space 2
free_first:     .space 2
free_last:      .space 2
obj_pool:       .space CAPACITY*OBJ_SIZE

        .text

; Frees every object, in order.
obj_init:
        ld de,0
        ld (used_first),de
        ld (used_last),de
        ld hl,obj_pool
        ld (free_first),hl
        ld bc,OBJ_SIZE          ; B also serves as 0
        xor a
.Lobject:
        push hl
        pop iy
        ld (iy+OBJ_PREV),e
        ld (iy+OBJ_PREV+1),d
        ld (iy+OBJ_ID),a
        .ifdef Z80N
        ld (iy+OBJ_USED),b
        .endif
        ld d,h
        ld e,l
        add hl,bc
        ld (iy+OBJ_NEXT),l
        ld (iy+OBJ_NEXT+1),h
        inc a
        cp CAPACITY
        jr nz,.Lobject
        ld (iy+OBJ_NEXT),b
        ld (iy+OBJ_NEXT+1),b
        ld (free_last),de
        ret

; Unlinks the first free object.
; Out:   IY = DE = the object and IX = the used list, or null and carry set
; Keeps: HL
take_free:
        ld iy,(free_first)
        ld de,(free_first)
        ld a,d
        cp 1
        ret c
        .ifdef Z80N
        ld (iy+OBJ_USED),a      ; its page, which is not 0
        .endif
        ld ix,used_first
        ld c,(iy+OBJ_NEXT)
        ld b,(iy+OBJ_NEXT+1)
        ld (free_first),bc
        ld a,b
        or a
        jr z,.Lnone_left
        xor a
        ld (bc),a
        inc bc
        ld (bc),a
        ret
.Lnone_left:
        ld (free_last),bc
        ret

; Puts a new object before the used one in HL.
obj_add_before:
        call take_free
        ret c
        ld b,h
        ld c,l
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ld a,h
        or a
        jr nz,list_between
        jr list_prepend

; Puts a new object after the used one in HL.
obj_add_after:
        call take_free
        ret c
        push hl
        inc hl
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        pop hl
        ld a,b
        or a
        jr z,list_append

; Links the object IY = DE between the neighbours HL and BC.
list_between:
        ld (iy+OBJ_PREV),l
        ld (iy+OBJ_PREV+1),h
        ld (iy+OBJ_NEXT),c
        ld (iy+OBJ_NEXT+1),b
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        ld h,b
        ld l,c
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; Puts a new object at the front of the used list.
obj_add_front:
        call take_free
        ret c

; Links the object IY = DE at the front of the list IX. Clears carry.
list_prepend:
        ld l,(ix+LIST_FIRST)
        ld h,(ix+LIST_FIRST+1)
        ld (ix+LIST_FIRST),e
        ld (ix+LIST_FIRST+1),d
        ld (iy+OBJ_NEXT),l
        ld (iy+OBJ_NEXT+1),h
        xor a
        ld (iy+OBJ_PREV),a
        ld (iy+OBJ_PREV+1),a
        or h
        jr z,.Lalso_last
        ld (hl),e
        inc hl
        ld (hl),d
        ret
.Lalso_last:
        ld (ix+LIST_LAST),e
        ld (ix+LIST_LAST+1),d
        ret

; Puts a new object at the back of the used list.
obj_add_back:
        call take_free
        ret c

; Links the object IY = DE at the back of the list IX. Clears carry.
list_append:
        ld l,(ix+LIST_LAST)
        ld h,(ix+LIST_LAST+1)
        ld (ix+LIST_LAST),e
        ld (ix+LIST_LAST+1),d
        ld (iy+OBJ_PREV),l
        ld (iy+OBJ_PREV+1),h
        xor a
        ld (iy+OBJ_NEXT),a
        ld (iy+OBJ_NEXT+1),a
        .ifndef APPENDS_TO_EMPTY        ; the fault: without this test, it takes a last object for granted
        or h
        jr z,.Lalso_first
        .endif
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret
        .ifndef APPENDS_TO_EMPTY
.Lalso_first:
        ld (ix+LIST_FIRST),e
        ld (ix+LIST_FIRST+1),d
        ret
        .endif

; Moves the used object in IY to the back of the free list.
; Keeps: BC, IY
obj_delete:
        .ifdef Z80N
        ld (iy+OBJ_USED),0
        .endif
        ld e,(iy+OBJ_PREV)
        ld d,(iy+OBJ_PREV+1)
        ld l,(iy+OBJ_NEXT)
        ld h,(iy+OBJ_NEXT+1)
        ld a,h
        or a
        jr z,.Lwas_last
        ld (hl),e
        inc hl
        ld (hl),d
        dec hl
.Lforward:
        ex de,hl
        ld a,h
        or a
        jr z,.Lwas_first
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
.Lfree: push iy
        pop de
        ld ix,free_first
        jp list_append
.Lwas_last:
        ld (used_last),de
        jp .Lforward
.Lwas_first:
        ld (used_first),de
        jp .Lfree

; Walks the used list to the object whose id is A.
; Keeps: A, BC, IX
obj_find:
        ld de,(used_first)
        jp .Lany_left
.Lwalk: ex de,hl
        inc hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        cp (hl)
        jr z,.Lfound
.Lany_left:
        inc d
        dec d
        jp nz,.Lwalk
.Labsent:
        ld iy,0
        scf
        ret
.Lfound:
        .ifdef Z80N
        add hl,-OBJ_ID
        .else
        ld de,OBJ_ID
        sbc hl,de
        .endif
        push hl
        pop iy
        ret

        .ifdef Z80N
; As obj_find, in constant time.
; Keeps: BC, HL, IX
obj_lookup:
        cp CAPACITY
        jr nc,.Labsent
        ld e,a
        ld d,OBJ_SIZE
        mul d,e
        add de,obj_pool
        ld iyl,e
        ld iyh,d
        ld a,(iy+OBJ_USED)
        or a
        ret nz
        jr .Labsent
        .endif
