; A ring of key codes, which the keyboard's interrupt fills and the main loop empties. Neither masks: each side
; writes only its own index, and writes it last. One of the eight cells stays empty.
        .bss
key_ring: .res 8
key_in:   .res 1
key_out:  .res 1

        .code
keys_init:
        lda #0
        sta key_in
        sta key_out
        rts

; In: A, the code. Carry is set when the ring is full.
key_put:
        ldx key_in
        sta key_ring,x
        inx
        txa
        and #7
        cmp key_out
        beq refuse
        sta key_in
        clc
        rts
refuse: sec
        rts

; Out: Y, the code; or carry set when there is none.
key_get:
        ldx key_out
        cpx key_in
        beq refuse
        ldy key_ring,x
        inx
        txa
        and #7
        sta key_out
        clc
        rts
