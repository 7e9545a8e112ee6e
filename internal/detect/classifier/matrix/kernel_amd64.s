//go:build !purego

#include "textflag.h"

// STEP adds one element of a, times two vectors of b, to one row's sums.
#define STEP(element, spread, b0, b1, sum0, sum1) \
	VBROADCASTSS element, spread;  \
	VFMADD231PS  b0, spread, sum0; \
	VFMADD231PS  b1, spread, sum1

// WIDEN_BYTE turns one byte in each lane of Y4 into a scaled float.
#define WIDEN_BYTE(shift, scales, to) \
	VPSLLD    shift, Y4, Y5;  \
	VPSRAD    $24, Y5, Y5;    \
	VCVTDQ2PS Y5, Y5;         \
	VMULPS    scales, Y5, Y5; \
	VMOVUPS   Y5, to

// WIDEN does so for eight columns of a group.
#define WIDEN(offset, scales) \
	VMOVDQU offset(SI), Y4;                   \
	WIDEN_BYTE($24, scales, offset(DI));      \
	WIDEN_BYTE($16, scales, (offset+128)(DI)); \
	WIDEN_BYTE($8, scales, (offset+256)(DI)); \
	WIDEN_BYTE($0, scales, (offset+384)(DI))

// func tileAVX512(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·tileAVX512(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ cStride+24(FP), R8
	MOVQ aStride+32(FP), R9
	MOVQ bStride+40(FP), R10
	MOVQ depth+48(FP), CX
	LEAQ (DI)(R8*8), R11 // third row of c
	LEAQ (SI)(R9*8), R12 // third row of a

	VMOVUPS (DI), Z0
	VMOVUPS 64(DI), Z1
	VMOVUPS (DI)(R8*4), Z2
	VMOVUPS 64(DI)(R8*4), Z3
	VMOVUPS (R11), Z4
	VMOVUPS 64(R11), Z5
	VMOVUPS (R11)(R8*4), Z6
	VMOVUPS 64(R11)(R8*4), Z7

loop:
	VMOVUPS (DX), Z8
	VMOVUPS 64(DX), Z9
	STEP((SI), Z10, Z8, Z9, Z0, Z1)
	STEP((SI)(R9*4), Z10, Z8, Z9, Z2, Z3)
	STEP((R12), Z10, Z8, Z9, Z4, Z5)
	STEP((R12)(R9*4), Z10, Z8, Z9, Z6, Z7)
	ADDQ $4, SI
	ADDQ $4, R12
	LEAQ (DX)(R10*4), DX
	DECQ CX
	JNZ  loop

	VMOVUPS Z0, (DI)
	VMOVUPS Z1, 64(DI)
	VMOVUPS Z2, (DI)(R8*4)
	VMOVUPS Z3, 64(DI)(R8*4)
	VMOVUPS Z4, (R11)
	VMOVUPS Z5, 64(R11)
	VMOVUPS Z6, (R11)(R8*4)
	VMOVUPS Z7, 64(R11)(R8*4)
	VZEROUPPER
	RET

// func halfTileAVX2(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·halfTileAVX2(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ cStride+24(FP), R8
	MOVQ aStride+32(FP), R9
	MOVQ bStride+40(FP), R10
	MOVQ depth+48(FP), CX
	LEAQ (DI)(R8*8), R11 // third row of c
	LEAQ (SI)(R9*8), R12 // third row of a

	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS (DI)(R8*4), Y2
	VMOVUPS 32(DI)(R8*4), Y3
	VMOVUPS (R11), Y4
	VMOVUPS 32(R11), Y5
	VMOVUPS (R11)(R8*4), Y6
	VMOVUPS 32(R11)(R8*4), Y7

loop:
	VMOVUPS (DX), Y8
	VMOVUPS 32(DX), Y9
	STEP((SI), Y10, Y8, Y9, Y0, Y1)
	STEP((SI)(R9*4), Y10, Y8, Y9, Y2, Y3)
	STEP((R12), Y10, Y8, Y9, Y4, Y5)
	STEP((R12)(R9*4), Y10, Y8, Y9, Y6, Y7)
	ADDQ $4, SI
	ADDQ $4, R12
	LEAQ (DX)(R10*4), DX
	DECQ CX
	JNZ  loop

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, (DI)(R8*4)
	VMOVUPS Y3, 32(DI)(R8*4)
	VMOVUPS Y4, (R11)
	VMOVUPS Y5, 32(R11)
	VMOVUPS Y6, (R11)(R8*4)
	VMOVUPS Y7, 32(R11)(R8*4)
	VZEROUPPER
	RET

// func widenAVX2(dst *float32, src *byte, scales *[TileCols]float32, groups int)
TEXT ·widenAVX2(SB), NOSPLIT, $0-32
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    scales+16(FP), DX
	MOVQ    groups+24(FP), CX
	VMOVUPS (DX), Y0
	VMOVUPS 32(DX), Y1
	VMOVUPS 64(DX), Y2
	VMOVUPS 96(DX), Y3

loop:
	WIDEN(0, Y0)
	WIDEN(32, Y1)
	WIDEN(64, Y2)
	WIDEN(96, Y3)
	ADDQ $128, SI
	ADDQ $512, DI
	DECQ CX
	JNZ  loop

	VZEROUPPER
	RET
