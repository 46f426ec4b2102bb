; An allocator of blocks of any size: a free list in address order, with splitting and merging. For the Z80.
;
; The word before a block is its size, counting that word. A free block begins with the address of the next free
; one, so no block takes less than four bytes. The list's head looks like a free block of size 0, which touches no
; other. The list ends at 0xffff, which is above every block, so the arena must end below page 0xff.

        .ifndef ARENA
ARENA = 1024
        .endif
        .if ARENA < 4 || ARENA > 0x3000
        .error "ARENA must be 4 to 12,288"
        .endif

        .global ARENA
        .global heap_init, heap_alloc, heap_free, heap_head, heap_arena

        .section .bss
        .space 2
heap_head:      .space 2
heap_arena:     .space ARENA

        .text

; In:    HL = the arena, BC = its size
heap_init:
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld (heap_head),hl
        ld (hl),0xff
        inc hl
        ld (hl),0xff
        ld hl,0
        ld (heap_head - 2),hl
        ret

; In:    BC = the size
; Out:   carry clear and HL = the block, or carry set when there is no room or BC is 0
; Keeps: IX, IY
heap_alloc:
        dec bc
        ld a,b
        or c
        jr nz,.Lsized
        inc c                   ; one byte takes as much as two
.Lsized:
        ld hl,3
        add hl,bc
        ret c
        ld b,h
        ld c,l                  ; BC = the size with its word
        ld hl,heap_head
        jr .Ltry
.Lpass: pop hl
        ex de,hl
.Ltry:  ld e,(hl)
        inc hl
        ld d,(hl)               ; DE = a free block
        ld a,d
        add a,1
        ret c                   ; the end of the list
        push hl                 ; the high byte of the link to it
        ld h,d
        ld l,e
        dec hl
        ld a,(hl)
        dec hl
        ld l,(hl)
        ld h,a
        sbc hl,bc
        jr c,.Lpass

        ld a,l
        .ifndef EXACT_FIT       ; the fault: only a remainder of 0 stays with the block
        and 0xfc
        .endif
        or h
        ex de,hl                ; HL = the block, DE = the remainder
        jr z,.Lwhole
        push hl
        dec hl
        ld (hl),b
        dec hl
        ld (hl),c
        add hl,bc
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ex de,hl                ; DE = the remainder's block, which takes over the link
        pop hl
        ld a,(hl)
        ld (de),a
        inc hl
        inc de
        ld a,(hl)
        ld (de),a
        dec de
        jr .Lunlink
.Lwhole:
        ld e,(hl)
        inc hl
        ld d,(hl)
.Lunlink:
        dec hl
        ex (sp),hl
        ld (hl),d
        dec hl
        ld (hl),e
        pop hl
        ret

; In:    HL = a block in use
; Keeps: IX, IY
heap_free:
        ex de,hl
        ld bc,heap_head
.Lbelow:
        ld h,b
        ld l,c
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld a,c
        sub e
        ld a,b
        sbc a,d
        jr c,.Lbelow
        ld (hl),d               ; it goes between HL and BC
        dec hl
        ld (hl),e
        push hl
        ex de,hl
        ld (hl),c
        inc hl
        ld (hl),b
        dec hl
        call .Lmerge
        pop hl

; Joins the next free block to the one at HL, if they touch.
.Lmerge:
        ld e,(hl)
        inc hl
        ld d,(hl)
        dec hl
        dec hl
        ld b,(hl)
        dec hl
        ld c,(hl)
        dec de
        dec de                  ; HL and DE = their size words
        push hl
        add hl,bc
        sbc hl,de
        pop hl
        ret nz
        ex de,hl
        ld a,(hl)
        add a,c
        ld (de),a
        inc hl
        inc de
        ld a,(hl)
        adc a,b
        ld (de),a
        inc hl
        inc de
        ldi
        ldi
        ret
