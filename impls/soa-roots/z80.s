; A list of objects per type, over a structure of arrays. For the Z80.
;
; An object is a slot, 1 to CAPACITY, and slot 0 is null. Each array starts a page, so L is the object and H
; the field, and a step along a list is one load:
;
;               ld hl,obj_root+BULLETS
;       loop:   ld a,(hl)
;               or a
;               ret z
;               ld l,a
;               ...
;               jr loop
;
; The upper halves of the pages of obj_symbol and obj_prev are free for two more fields.

        .ifndef CAPACITY
CAPACITY = 127
        .endif
        .ifndef LISTS
LISTS = 4
        .endif
        .if CAPACITY < 1 || CAPACITY > 127 || LISTS < 1 || LISTS > 128
        .error "CAPACITY must be 1 to 127, and LISTS 1 to 128"
        .endif

NO_SYMBOL = 0x2d                ; "-"

        .global CAPACITY, LISTS
        .global obj_init, obj_add, obj_remove, obj_root, obj_next, obj_prev, obj_symbol

        .section .bss           ; link it at the start of a page
obj_used:       .space 256      ; 0, or 128 + type. The 0 after the last slot ends a scan
obj_symbol:     .space 256
obj_next:       .space 128
obj_root:       .space 128      ; so a type's root is the `next` of slot 128 + type
obj_prev:       .space 256
obj_cursor:     .space 2        ; into obj_used: the slot handed out last

        .text

; Empties every list.
obj_init:
        xor a
        ld hl,obj_root
        ld b,LISTS
.Lroot: ld (hl),a
        inc l
        djnz .Lroot
        ld hl,obj_used+CAPACITY+1
        ld (hl),a
.Lslot: dec l
        ld (hl),a
        inc h
        ld (hl),NO_SYMBOL
        inc h
        ld (hl),a
        inc h
        ld (hl),a
        ld h,obj_used>>8
        cp l
        jr nz,.Lslot
        ld (obj_cursor),hl
        ret

; Moves HL on to the next unused slot, or sets carry at the end of the array. Needs A = 0.
        .macro scan
1:      inc l
        cp (hl)
        jp nz,1b
        ld a,CAPACITY
        cp l
        .endm

; Puts a new object at the front of its type's list.
; In:    C = type, B = symbol
; Out:   carry clear and B = its slot, or carry set when every slot is used
; Keeps: DE, IX, IY
obj_add:
        ld hl,(obj_cursor)
        xor a
        scan
        jp nc,.Lfound
        xor a
        ld l,a
        scan
        ret c
.Lfound:
        ld (obj_cursor),hl
        set 7,c
        ld (hl),c
        inc h
        ld (hl),b
        inc h                   ; obj_next
        ld b,l
        ld l,c
        ld a,(hl)
        ld (hl),b
        ld l,b
        ld (hl),a               ; its prev is 0 already, as in every unused slot
        or a
        ret z
        inc h
        ld l,a
        ld (hl),b
        ret

; Unlinks an object and frees its slot. Does nothing to slot 0, an unused slot, or one of another type.
; In:    C = type, L = slot
; Keeps: D, IX, IY
obj_remove:
        ld h,obj_used>>8
        set 7,c
        ld a,c
        xor (hl)
        ret nz
        ld (hl),a               ; A is 0 from here on
        inc h
        ld (hl),NO_SYMBOL
        inc h
        ld b,(hl)               ; B = next
        ld (hl),a
        inc h
        ld e,(hl)               ; E = prev
        ld (hl),a
        cp b
        jr z,.Lforward
        ld l,b
        ld (hl),e
.Lforward:
        dec h
        ld l,e
        cp e
        jr nz,.Llink
        ld l,c                  ; it was the first
.Llink: ld (hl),b
        ret
