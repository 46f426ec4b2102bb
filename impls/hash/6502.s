; A hash table from 16-bit keys to bytes. A key's low bits choose its bucket, a doubly linked list with a first
; and a last entry.
;
; An entry is an index, 0 to CAPACITY-1, into a structure of arrays. NIL is negative, so loading a link also
; tests it. Every routine takes its key in hash_key, which it keeps, and answers in X and the N flag: an entry
; and N clear, or NIL and N set. Start the arrays on a page boundary and no indexed load crosses a page.

.ifndef CAPACITY
CAPACITY = 128
.endif
.ifndef BUCKETS
BUCKETS = 16
.endif
        .assert CAPACITY >= 1 && CAPACITY <= 128, error, "CAPACITY must be 1 to 128"
        .assert BUCKETS >= 1 && BUCKETS <= 128, error, "BUCKETS must be 1 to 128"
        .assert BUCKETS & (BUCKETS - 1) = 0, error, "BUCKETS must be a power of two"

NIL = $FF

        .export CAPACITY, BUCKETS
        .export hash_init, hash_find, hash_insert, hash_remove, hash_value
        .exportzp hash_key, hash_count

        .zeropage
hash_key:       .res 2
hash_count:     .res 1
hash_free:      .res 1          ; the free entries, linked by hash_next

        .bss
hash_next:      .res CAPACITY
hash_prev:      .res CAPACITY
hash_key_lo:    .res CAPACITY
hash_key_hi:    .res CAPACITY
hash_value:     .res CAPACITY
hash_first:     .res BUCKETS
hash_last:      .res BUCKETS

        .code

; Empties the table.
hash_init:
        lda #NIL
        sta hash_free
        ldx #BUCKETS-1
@bucket:
        sta hash_first,x
        sta hash_last,x
        dex
        bpl @bucket
        ldx #CAPACITY
        stx hash_count
@entry: dex
        jsr release
        bne @entry
        rts

; Gives the key's entry, if it has one, and its bucket in Y.
hash_find:
        lda hash_key
        and #BUCKETS-1
        tay
        ldx hash_first,y
        bmi @done
@entry: lda hash_key_lo,x
        cmp hash_key
        bne @other
        lda hash_key_hi,x
        cmp hash_key+1
        beq @done
@other: lda hash_next,x
        tax
        bpl @entry
@done:  rts

; Gives the key a new entry with the value in A. Refuses a key that has one, or any when the table is full.
hash_insert:
        pha
        jsr hash_find
        bpl @refuse
        ldx hash_free
        bmi @refuse
        lda hash_next,x
        sta hash_free
        inc hash_count
        pla
        sta hash_value,x
        lda hash_key
        sta hash_key_lo,x
        lda hash_key+1
        sta hash_key_hi,x
        lda hash_first,y
        sta hash_next,x         ; its prev is NIL already, as in every free entry
        bmi @alone
        txa
        sta hash_first,y
        ldy hash_next,x
        sta hash_prev,y
        rts
@alone: txa
        sta hash_first,y
        sta hash_last,y
        rts
@refuse:
        pla
        ldx #NIL
        rts

; Frees the key's entry, if it has one, and gives it. hash_value,x holds its value until the next insert.
hash_remove:
        jsr hash_find
        bmi absent
        lda hash_prev,x
        bpl @not_first
        lda hash_next,x
        sta hash_first,y
        bpl @backward
        sta hash_last,y
        jmp release
@last:  lda hash_prev,x
        sta hash_last,y
        tay
        lda #NIL
        sta hash_next,y
        jmp release
@not_first:
        lda hash_next,x
        bmi @last
        ldy hash_prev,x
        sta hash_next,y
@backward:
        tay
        lda hash_prev,x
        sta hash_prev,y

; Frees entry X, wiping its key so that a stale index shows. Leaves N clear, and Z set when the table is empty.
release:
        lda hash_free
        sta hash_next,x
        stx hash_free
        lda #NIL
        sta hash_prev,x
        sta hash_key_lo,x
        sta hash_key_hi,x
        dec hash_count
absent: rts
