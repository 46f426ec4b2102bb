; A hash table from 16-bit keys to bytes, for the Z80. A key's low bits choose its bucket, a doubly linked list
; with a first and a last entry.
;
; An entry is an index, 1 to CAPACITY, and 0 is null. Each array starts a page, so L is the entry and H the
; field. Every routine takes its key in DE and answers with an entry in L and carry clear, or with carry set:
;
;               call hash_find
;               jr c,absent
;               ld h,hash_value>>8
;               ld a,(hl)

        .ifndef CAPACITY
CAPACITY = 128
        .endif
        .ifndef BUCKETS
BUCKETS = 16
        .endif
        .if CAPACITY < 1 || CAPACITY > 191
        .error "CAPACITY must be 1 to 191"
        .endif
        .if BUCKETS < 1 || BUCKETS > 64 || (BUCKETS & (BUCKETS - 1))
        .error "BUCKETS must be a power of two up to 64"
        .endif

; Bucket n poses as the entry BUCKET_0 + n, whose next is the bucket's first entry and whose prev is its last.
BUCKET_0 = 0xc0

        .global CAPACITY, BUCKETS
        .global hash_init, hash_find, hash_insert, hash_remove, hash_value

        .section .bss           ; link it at the start of a page
hash_next:      .space BUCKET_0
hash_first:     .space 256-BUCKET_0
hash_key_lo:    .space 256
hash_key_hi:    .space 256
hash_value:     .space 256
hash_prev:      .space BUCKET_0
hash_last:      .space BUCKETS
hash_free:      .space 1        ; the free entries, linked by hash_next

        .text

; Empties the table.
hash_init:
        xor a
        ld hl,hash_first
        ld de,hash_last
        ld b,BUCKETS
.Lbucket:
        ld (hl),a
        ld (de),a
        inc l
        inc e
        djnz .Lbucket
        ld l,CAPACITY
.Lentry:
        ld (hl),a
        ld a,l
        dec l
        jr nz,.Lentry
        ld (hash_free),a
        ret

; In:    DE = key
; Out:   C = its bucket; carry clear and L = its entry, or carry set and HL at the null that ends the bucket
; Keeps: B, DE, IX, IY
hash_find:
        ld a,e
        and BUCKETS-1
        or BUCKET_0
        ld c,a
        ld l,a
.Lwalk: ld h,hash_next>>8
        ld a,(hl)
        cp 1
        ret c
        ld l,a
        inc h
        ld a,(hl)
        cp e
        jp nz,.Lwalk
        inc h
        ld a,(hl)
        cp d
        ret z
        jp .Lwalk

; In:    DE = key, B = value
; Out:   carry clear and L = the new entry, or carry set when the key is there already or the table is full
; Keeps: DE, IX, IY
hash_insert:
        call hash_find
        ccf
        ret c
        ld a,(hash_free)
        cp 1
        ret c
        ld (hl),a
        ld l,a
        ld a,(hl)
        ld (hash_free),a
        ld (hl),0
        inc h
        ld (hl),e
        inc h
        ld (hl),d
        inc h
        ld (hl),b
        inc h                   ; hash_prev
        ld b,l
        ld l,c
        ld a,(hl)
        ld (hl),b
        ld l,b
        ld (hl),a
        ret

; L = a neighbour, or the bucket in C if that is null. Keeps carry.
        .macro neighbour entry
        ld l,\entry
        inc l
        dec l
        jr nz,1f
        ld l,c
1:
        .endm

; In:    DE = key
; Out:   carry clear and L = the freed entry, which holds its value until the next insert; carry set if absent
; Keeps: B, IX, IY
hash_remove:
        call hash_find
        ret c
        ld h,hash_prev>>8
        ld e,(hl)
        xor a                   ; wipe its prev and key, so that a stale index shows
        ld (hl),a
        dec h
        dec h
        ld (hl),a
        dec h
        ld (hl),a
        dec h                   ; hash_next
        ld d,(hl)
        ld a,(hash_free)
        ld (hl),a
        ld a,l
        ld (hash_free),a
        neighbour e
        ld (hl),d
        ld h,hash_prev>>8
        neighbour d
        ld (hl),e
        ld l,a
        ret
