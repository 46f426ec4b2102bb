; Shift-and-add multiplication in a subroutine: branches that follow the data.
PAGES_OF_ROUNDS = 16
        .include "rounds.inc"

low    = $04
factor = $05

round:  ldy #0
@each:  tya
        pha
        eor low
        ldx rounds
        jsr multiply
        pla
        tay
        iny
        bne @each
        rts

; A * X, high byte in A.
multiply:
        lsr a
        sta low
        stx factor
        lda #0
        ldy #8
@bit:   bcc @shift
        clc
        adc factor
@shift: ror a
        ror low
        dey
        bne @bit
        rts
