; Calls `round` 256 * PAGES_OF_ROUNDS times, then leaves by sim65's exit.
rounds = $02

        cld
        ldx #$FF
        txs
:       jsr round
        inc rounds
        bne :-
        inc rounds+1
        lda rounds+1
        eor #PAGES_OF_ROUNDS
        bne :-
        jmp $FFF9
