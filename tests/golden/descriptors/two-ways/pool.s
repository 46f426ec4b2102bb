; Four slots on a stack, with two routines that allocate and two that free.
; cl65 -t none --start-addr 0x8000 -g -Ln pool.lbl -o pool.bin pool.s
count = $10
stack = $0200
        .export count, stack

init:   ldx #4
        stx count
@push:  txa
        sta stack-1,x
        dex
        bne @push
        rts

take:   ldx count
        beq @none
        dec count
        lda stack-1,x
        rts
@none:  lda #0
        rts

borrow: jmp take

give:   ldx count
        sta stack,x
        inc count
        rts

; Loses the slot when it is the only one that is free.
drop:   ldx count
        bne give
        rts
