; The shots in flight, oldest first, as a doubly linked list. It has a fault, which the tutorial finds.
MAX_SHOTS = 12
NIL       = $FF

        .bss
shot_next:  .res MAX_SHOTS
shot_prev:  .res MAX_SHOTS
shot_power: .res MAX_SHOTS
shot_head:  .res 1
shot_tail:  .res 1
shot_free:  .res 1

        .code
shot_init:
        lda #NIL
        sta shot_head
        sta shot_tail
        ldx #MAX_SHOTS - 1
@chain: sta shot_next,x
        txa
        dex
        bpl @chain
        sta shot_free
        rts

; In: A, the power. Out: X, the shot; or carry set when there is none left.
shot_append:
        ldx shot_free
        bmi @full
        sta shot_power,x
        lda shot_next,x
        sta shot_free
        lda #NIL
        sta shot_next,x
        lda shot_tail
        sta shot_prev,x
        stx shot_tail
        tay
        bmi @only
        txa
        sta shot_next,y
        clc
        rts
@only:  stx shot_head
        clc
        rts
@full:  sec
        rts

; In: X, the shot.
shot_kill:
        lda shot_next,x
        ldy shot_prev,x
        bmi @first
        sta shot_next,y
        ora #0
        jmp @back
@first: sta shot_head
@back:  bpl @inner
        sty shot_tail
        jmp @free
@inner: tay
        lda shot_prev,x
        sta shot_prev,y
@free:  lda shot_free
        sta shot_next,x
        stx shot_free
        rts
