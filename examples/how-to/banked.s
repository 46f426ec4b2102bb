; Commander X16: a stack of sparks whose links lie in RAM bank 2, and which is called with any bank mapped in.
RAM_BANK = $00
SPARKS   = 2                    ; their bank

spark_next = $A000
        .export spark_next

        .bss
spark_head: .res 1
spark_free: .res 1

        .code
sparks_init:
        jsr enter
        stz spark_head
        lda #0
        ldx #6
@chain: sta spark_next,x
        txa
        dex
        bne @chain
        sta spark_free
leave:  sty RAM_BANK
        rts

enter:  ldy RAM_BANK
        lda #SPARKS
        sta RAM_BANK
        rts

; Out: X, the spark, or 0.
spark_add:
        ldx spark_free
        beq @full
        jsr enter
        lda spark_next,x
        sta spark_free
        lda spark_head
        sta spark_next,x
        stx spark_head
        bra leave
@full:  rts

; Out: X, the newest spark, or 0.
spark_drop:
        ldx spark_head
        beq @empty
        jsr enter
        lda spark_next,x
        sta spark_head
        lda spark_free
        sta spark_next,x
        stx spark_free
        bra leave
@empty: rts
