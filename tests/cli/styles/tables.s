; 6502: a queue of records that are reached through tables of low and high address bytes. Carry says that it failed.
; ops: init=msg_reset push_back=msg_post pop_front=msg_next
; fault 1: the tail stays when the queue empties
N = 10
        .zeropage
ptr:    .res 2
q_first: .res 1
q_last: .res 1
q_free: .res 1
tmp:    .res 1
        .bss
recs:   .res N * 11
        .code
point:  lda lo,x
        sta ptr
        lda hi,x
        sta ptr+1
        rts
msg_reset:
        lda #$FF
        sta q_first
        sta q_last
        sta q_free
        ldx #N-1
@l:     jsr give
        dex
        bpl @l
        rts
give:   jsr point
        ldy #10
        lda q_free
        sta (ptr),y
        stx q_free
        rts
msg_post:
        sta tmp
        ldx q_free
        bmi fail
        jsr point
        ldy #10
        lda (ptr),y
        sta q_free
        lda #$FF
        sta (ptr),y
        ldy #0
        lda tmp
        sta (ptr),y
        stx tmp
        ldx q_last
        bmi @e
        jsr point
        ldy #10
        lda tmp
        sta (ptr),y
        jmp @d
@e:     lda tmp
        sta q_first
@d:     sta q_last
        tax
        clc
        rts
fail:   sec
        rts
msg_next:
        ldx q_first
        bmi fail
        jsr point
        ldy #10
        lda (ptr),y
        sta q_first
        bpl @k
        .if FAULT <> 1
        sta q_last
        .endif
@k:     jsr give
        ldy #0
        lda (ptr),y
        clc
        rts
lo:     .repeat N, i
        .byte <(recs + i * 11)
        .endrepeat
hi:     .repeat N, i
        .byte >(recs + i * 11)
        .endrepeat
