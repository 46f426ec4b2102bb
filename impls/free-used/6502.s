; A used list and a free list over one pool of objects, linked by pointers. The object freed first is reused
; first, so a stale pointer stays harmless for as long as it can.
;
; A routine takes an object in A (low) and X (high). It gives one in `obj` with carry clear, or null with
; carry set. The pool must lie outside the zero page: a pointer's high byte alone tells null.

.ifndef CAPACITY
CAPACITY = 128
.endif
.ifndef OBJ_SIZE
OBJ_SIZE = 8
.endif
        .assert CAPACITY >= 1 && CAPACITY <= 255, error, "CAPACITY must be 1 to 255"
        .assert OBJ_SIZE >= 5 && OBJ_SIZE <= 255, error, "OBJ_SIZE must be 5 to 255"

; The code steps Y from one field to the next. The bytes after the id are the game's.
PREV = 0                        ; not kept up while the object is free
NEXT = 2
ID   = 4                        ; its position in the pool

        .export CAPACITY, OBJ_SIZE
        .export obj_init, obj_add_front, obj_add_back, obj_add_before, obj_add_after, obj_delete, obj_find
        .exportzp obj, used_first, used_last

        .zeropage
used_first:     .res 2
used_last:      .res 2
free_first:     .res 2
free_last:      .res 2
obj:            .res 2
before:         .res 2          ; obj's neighbours, during a call
after:          .res 2
wanted:         .res 1

        .bss
obj_pool:       .res CAPACITY * OBJ_SIZE

        .code

; Frees every object, in order.
obj_init:
        lda #>obj_pool
        sta free_first+1
        sta free_last+1
        lda #<obj_pool
        sta free_first
        ldx #0
@object:
        sta free_last
        ldy #ID
        txa
        sta (free_last),y
        ldy #NEXT
        inx
        cpx #CAPACITY
        bcs @end
        lda free_last
        adc #OBJ_SIZE
        sta (free_last),y
        pha
        iny
        lda free_last+1
        adc #0
        sta (free_last),y
        sta free_last+1
        pla
        jmp @object
@end:   lda #0
        sta (free_last),y
        iny
        sta (free_last),y
        sta used_first
        sta used_first+1
        sta used_last
        sta used_last+1
        rts

; Adds an object before the one in A/X.
obj_add_before:
        sta after
        stx after+1
        ldy #PREV
        lda (after),y
        sta before
        iny
        lda (after),y
        sta before+1
        jmp add_between

; Adds an object after the one in A/X.
obj_add_after:
        sta before
        stx before+1
        ldy #NEXT
        lda (before),y
        sta after
        iny
        lda (before),y
        sta after+1
        jmp add_between

; Adds an object at the front of the used list.
obj_add_front:
        lda used_first
        sta after
        lda used_first+1
        sta after+1
        lda #0
        sta before
        sta before+1
        jmp add_between

; Adds an object at the back of the used list.
obj_add_back:
        lda used_last
        sta before
        lda used_last+1
        sta before+1
        lda #0
        sta after
        sta after+1

; Links the first free object between `before` and `after`, either of which may be null.
add_between:
        lda free_first
        sta obj
        lda free_first+1
        sta obj+1
        beq no_object
        ldy #NEXT
        lda (obj),y
        sta free_first
        iny
        lda (obj),y
        sta free_first+1
        bne @link
        sta free_last
        sta free_last+1
@link:  lda after+1
        sta (obj),y
        dey
        lda after
        sta (obj),y
        dey
        lda before+1
        sta (obj),y
        dey
        lda before
        sta (obj),y
        clc

        lda obj
        ldx after+1
        beq @last
        sta (after),y
        iny
        lda obj+1
        sta (after),y
@forward:
        ldx before+1
        beq @first
        ldy #NEXT+1
        sta (before),y
        dey
        lda obj
        sta (before),y
        rts
@last:  sta used_last
        lda obj+1
        sta used_last+1
        jmp @forward
@first: sta used_first+1
        lda obj
        sta used_first
        rts

no_object:
        sec
        rts

; Finds the used object whose id is in A.
obj_find:
        sta wanted
        ldx used_first
        lda used_first+1
@visit: stx obj
        sta obj+1
        beq no_object
        ldy #ID
        lda (obj),y
        cmp wanted
        beq @found
        ldy #NEXT
        lda (obj),y
        tax
        iny
        lda (obj),y
        jmp @visit
@found: clc
        rts

; Moves the used object in A/X to the back of the free list.
obj_delete:
        sta obj
        stx obj+1
        ldy #PREV
        lda (obj),y
        sta before
        iny
        lda (obj),y
        sta before+1
        iny
        lda (obj),y
        sta after
        iny
        lda (obj),y
        sta after+1

        ldx before+1
        beq @first
        sta (before),y
        dey
        lda after
        sta (before),y
@backward:
        lda before
        ldy after+1
        beq @last
        ldy #PREV
        sta (after),y
        iny
        txa
        sta (after),y

@free:  ldy #NEXT
        lda #0
        sta (obj),y
        iny
        sta (obj),y
        lda obj+1
        ldx free_last+1
        beq @only
        sta (free_last),y
        tax
        dey
        lda obj
        sta (free_last),y
        sta free_last
        stx free_last+1
        rts

@first: sta used_first+1
        lda after
        sta used_first
        jmp @backward
@last:  sta used_last
        stx used_last+1
        jmp @free
@only:  sta free_first+1
        sta free_last+1
        lda obj
        sta free_first
        sta free_last
        rts
