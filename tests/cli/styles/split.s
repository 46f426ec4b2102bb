; 6502: records linked by pointers, with the heads and tails of three lists split over low and high arrays.
; Arguments are in the zero page, and Z says that there was nothing.
; ops: init=setup push_back=append pop_front=shift remove=discard find=search
; fault 1: discarding the last record leaves the tail
; fault 2: the search gives up one record early
RECORDS = 40
SIZE = 7
NEXT = 1
PREV = 3
        .zeropage
this:   .res 2
that:   .res 2
after:  .res 2
which:  .res 1
spare:  .res 2
        .bss
first_lo: .res 3
first_hi: .res 3
last_lo:  .res 3
last_hi:  .res 3
records:  .res RECORDS * SIZE
        .code
setup:  lda #0
        ldx #11
@empty: sta first_lo,x
        dex
        bpl @empty
        sta spare
        sta spare+1
        lda #<records
        sta this
        lda #>records
        sta this+1
        ldx #RECORDS
@chain: jsr release
        clc
        lda this
        adc #SIZE
        sta this
        bcc :+
        inc this+1
:       dex
        bne @chain
        rts

release:
        ldy #NEXT
        lda spare
        sta (this),y
        iny
        lda spare+1
        sta (this),y
        lda this
        sta spare
        lda this+1
        sta spare+1
        rts

; A = the tag, `which` = the list. Gives the record in `this`.
append: ldx spare+1
        beq @done
        stx this+1
        ldx spare
        stx this
        ldy #0
        sta (this),y
        ldx which
        iny
        lda (this),y
        sta spare
        lda #0
        sta (this),y
        iny
        lda (this),y
        sta spare+1
        lda #0
        sta (this),y
        iny
        lda last_lo,x
        sta (this),y
        sta that
        iny
        lda last_hi,x
        sta (this),y
        sta that+1
        lda this
        sta last_lo,x
        lda this+1
        sta last_hi,x
        ldy that+1
        beq @only
        ldy #NEXT
        lda this
        sta (that),y
        iny
        lda this+1
        sta (that),y
@done:  rts
@only:  sta first_hi,x
        lda this
        sta first_lo,x
        lda this+1
        rts

shift:  ldx which
        lda first_lo,x
        sta this
        lda first_hi,x
        sta this+1
        bne discard
        rts

discard:
        ldx which
        ldy #NEXT
        lda (this),y
        sta after
        iny
        lda (this),y
        sta after+1
        iny
        lda (this),y
        sta that
        iny
        lda (this),y
        sta that+1
        beq @first
        ldy #NEXT
        lda after
        sta (that),y
        iny
        lda after+1
        sta (that),y
        jmp @back
@first: lda after
        sta first_lo,x
        lda after+1
        sta first_hi,x
@back:  beq @last
        ldy #PREV
        lda that
        sta (after),y
        iny
        lda that+1
        sta (after),y
        jmp release
@last:
.if FAULT = 1
        lda that+1
        bne release_far
.endif
        lda that
        sta last_lo,x
        lda that+1
        sta last_hi,x
release_far:
        jmp release

search: sta after
        ldx which
        lda first_lo,x
        sta this
        lda first_hi,x
@step:  sta this+1
        beq @done
.if FAULT = 2
        ldy #NEXT+1
        lda (this),y
        beq @step
.endif
        ldy #0
        lda (this),y
        cmp after
        beq @found
        iny
        lda (this),y
        tax
        iny
        lda (this),y
        stx this
        jmp @step
@found: lda this+1
@done:  rts
