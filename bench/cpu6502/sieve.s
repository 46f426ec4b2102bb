; The sieve of Eratosthenes to 4,096, through a zero-page pointer.
PAGES_OF_ROUNDS = 2
        .include "rounds.inc"

pointer = $04
prime   = $06
flags   = $1000
END     = flags + 4096

round:  lda #>flags
        sta pointer+1
        lda #0
        sta pointer
        tay
        ldx #>(END - flags)
@clear: sta (pointer),y
        iny
        bne @clear
        inc pointer+1
        dex
        bne @clear
        ldx #2
@try:   lda flags,x
        bne @next
        stx prime
        stx pointer
        lda #>flags
        sta pointer+1
@strike:
        clc
        lda pointer
        adc prime
        sta pointer
        lda pointer+1
        adc #0
        sta pointer+1
        cmp #>END
        bcs @next
        sta (pointer),y
        bcc @strike
@next:  inx
        cpx #64
        bne @try
        rts
