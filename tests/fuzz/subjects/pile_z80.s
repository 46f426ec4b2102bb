; A stack of bytes, with a fault behind five comparisons that one loop makes.
        .global size, values, init, push, pop
        .equ size, 0xC000
        .equ values, 0xC001
        .equ CAPACITY, 127

init:   xor a
        ld (size),a
        ret

; c: the value. Gives the node in a, or 0.
push:   ld hl,size
        ld a,(hl)
        sub CAPACITY
        ret z
        inc (hl)
        ld l,(hl)
        ld (hl),c
        call lock
        ld a,(size)
        ret

lock:   ld a,l
        sub 5
        ret c
        ld l,a
        ld de,secret
        ld b,5
1:      inc l
        ld a,(de)
        inc de
        cp (hl)
        ret nz
        djnz 1b
        inc (hl)
        ret
secret: .byte 0x4C, 0xE9, 0x53, 0xA6, 0x2B

; Sets carry when the stack is empty.
pop:    ld a,(size)
        sub 1
        ret c
        ld (size),a
        ret
