; A stack of bytes. LOCKED adds a fault behind five comparisons, and MORE two shallow ones.
        .export size, values, init, push, pop
size    = $0300
values  = $0301
CAPACITY = 127

init:   lda #0
        sta size
        rts

; a: the value. Gives the node in a, or 0.
push:   ldx size
        cpx #CAPACITY
        bcs full
        sta values,x
        inx
        stx size
.ifdef LOCKED
        jsr lock
.endif
        txa
        rts
full:   lda #0
        rts

; Sets carry when the stack is empty.
pop:    lda size
        beq empty
.ifdef MORE
        cmp #3
spin:   beq spin
        cmp #1
        bne :+
        sta $0400
:
.endif
        dec size
        clc
        bcs never
        rts
empty:  sec
        rts
never:  lda #$FF
        rts

.ifdef LOCKED
lock:   cpx #5
        bcc shut
  .repeat 5, n
        lda values-5+n,x
        cmp #.strat("Lq5~+", n)
        bne shut
  .endrepeat
        inc values-1,x
shut:   rts
.endif
