; A stack of nodes on a Commander X16, four in each of banks 1 to 100. A link is a node's page, and then its bank.

BANK = 0
        .zeropage
top:    .res 2
spare:  .res 2
link:   .res 2
        .code

; Moves the first node of one list to the front of another, and leaves it in X and Y. Gives carry if there is none.
.macro  move from, to
        sec
        ldy from+1
        beq :+
        sty BANK
        ldx from
        stx link+1
        ldy #1
        lda (link)
        sta from
        lda (link),y
        sta from+1
        lda to
        sta (link)
        lda to+1
        sta (link),y
        ldy BANK
        stx to
        sty to+1
        clc
:       rts
.endmacro

init:   stz top
        stz top+1
        stz spare
        stz spare+1
        stz link
        ldx #100
@bank:  stx BANK
        lda #$A0
@node:  sta link+1
        lda spare
        sta (link)
        ldy #1
        lda spare+1
        sta (link),y
        stx spare+1
        lda link+1
        sta spare
        clc
        adc #8
        cmp #$C0
        bne @node
        dex
        bne @bank
        rts

push:   move spare, top
pop:    move top, spare
