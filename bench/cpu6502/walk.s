; Links 255 slots in a scattered order, then walks them and sums their values.
PAGES_OF_ROUNDS = 64
        .include "rounds.inc"

next  = $1000
value = $1100

round:  ldx #0
@link:  txa
        clc
        adc #37
        sta next,x
        eor rounds
        sta value,x
        inx
        bne @link
        ldx next
@walk:  clc
        adc value,x
        ldy next,x
        beq @done
        clc
        adc value,y
        ldx next,y
        bne @walk
@done:  rts
