//go:build !purego

#include "textflag.h"

// The bits of an exponent; the least peak, which keeps a row of zeros from
// dividing by zero; and the steps in the power of two below a row's peak.
DATA stepping<>+0(SB)/4, $0x7F800000
DATA stepping<>+4(SB)/4, $1e-10
DATA stepping<>+8(SB)/4, $4096.0
GLOBL stepping<>(SB), RODATA, $12

// func roundAVX2(dst *int16, step, src *float32, n int)
TEXT ·roundAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         step+8(FP), DX
	MOVQ         src+16(FP), SI
	MOVQ         n+24(FP), CX
	VBROADCASTSS stepping<>+0(SB), Y3
	VBROADCASTSS stepping<>+4(SB), Y0 // the highest power of two
	VANDPS       Y3, Y0, Y0
	XORQ         AX, AX

measure:
	VANDPS (SI)(AX*4), Y3, Y1
	VANDPS 32(SI)(AX*4), Y3, Y2
	VMAXPS Y1, Y2, Y1
	VMAXPS Y1, Y0, Y0
	ADDQ   $16, AX
	CMPQ   AX, CX
	JLT    measure

	VEXTRACTF128 $1, Y0, X1
	VMAXPS       X1, X0, X0
	VPERMILPS    $0x4E, X0, X1
	VMAXPS       X1, X0, X0
	VPERMILPS    $0xB1, X0, X1
	VMAXPS       X1, X0, X0
	VMOVSS       stepping<>+8(SB), X1
	VDIVSS       X1, X0, X2
	VMOVSS       X2, (DX)
	VDIVSS       X0, X1, X0
	VBROADCASTSS X0, Y0
	XORQ         AX, AX

round:
	VMULPS    (SI)(AX*4), Y0, Y1
	VMULPS    32(SI)(AX*4), Y0, Y2
	VCVTPS2DQ Y1, Y1
	VCVTPS2DQ Y2, Y2
	VPACKSSDW Y2, Y1, Y1
	VPERMQ    $0xD8, Y1, Y1 // packing interleaves the halves
	VMOVDQU   Y1, (DI)(AX*2)
	ADDQ      $16, AX
	CMPQ      AX, CX
	JLT       round

	VZEROUPPER
	RET

// A shuffle that swaps the middle two of every four bytes.
DATA middles<>+0(SB)/8, $0x0705060403010200
DATA middles<>+8(SB)/8, $0x0F0D0E0C0B090A08
GLOBL middles<>(SB), RODATA, $16

// PAIR widens eight columns: the first two rows from the low bytes of words, and the others from the high ones.
#define PAIR(offset) \
	VMOVDQU offset(SI), Y1; \
	VPSHUFB Y0, Y1, Y1;     \
	VPSLLW  $8, Y1, Y2;     \
	VPSRAW  $8, Y2, Y2;     \
	VPSRAW  $8, Y1, Y1;     \
	VMOVDQU Y2, offset(DI); \
	VMOVDQU Y1, (offset+64)(DI)

// func pairAVX2(dst *int16, src *byte, groups int)
TEXT ·pairAVX2(SB), NOSPLIT, $0-24
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           groups+16(FP), CX
	VBROADCASTI128 middles<>(SB), Y0

loop:
	PAIR(0)
	PAIR(32)
	ADDQ $128, SI
	ADDQ $128, DI
	DECQ CX
	JNZ  loop

	VZEROUPPER
	RET

#define CLEAR(sum0, sum1) \
	VPXOR sum0, sum0, sum0; \
	VPXOR sum1, sum1, sum1

// STEP adds two words of a row of a, times the pairs in Y8 and Y9, to that row's sums.
#define STEP(words, sum0, sum1) \
	VPBROADCASTD words, Y10;      \
	VPMADDWD     Y8, Y10, Y11;    \
	VPMADDWD     Y9, Y10, Y12;    \
	VPADDD       Y11, sum0, sum0; \
	VPADDD       Y12, sum1, sum1

// STEPS does so for every row, with the nth pairs from here.
#define STEPS(n) \
	VMOVDQU (64*n)(DX), Y8;         \
	VMOVDQU (64*n+32)(DX), Y9;      \
	STEP((4*n)(SI), Y0, Y1);        \
	STEP((4*n)(SI)(R9*2), Y2, Y3);  \
	STEP((4*n)(R12), Y4, Y5);       \
	STEP((4*n)(R12)(R9*2), Y6, Y7)

// STORE writes sum*scale*step + bias for eight columns.
#define STORE(offset, sum) \
	VCVTDQ2PS   sum, sum;              \
	VMULPS      offset(R10), sum, sum; \
	VFMADD213PS offset(R11), Y10, sum; \
	VMOVUPS     sum, offset(DI)

// STORE_ROW writes a row of c, and moves on to the next.
#define STORE_ROW(sum0, sum1) \
	VBROADCASTSS (BX), Y10; \
	STORE(0, sum0);         \
	STORE(32, sum1);        \
	ADDQ         $4, BX;    \
	LEAQ         (DI)(R8*4), DI

// func wordsAVX2(c *float32, a, b *int16, cStride, depth int, steps *float32, scales, bias *[wordCols]float32)
TEXT ·wordsAVX2(SB), NOSPLIT, $0-64
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ depth+32(FP), R9
	MOVQ R9, CX
	LEAQ (SI)(R9*4), R12 // third row of a
	CLEAR(Y0, Y1)
	CLEAR(Y2, Y3)
	CLEAR(Y4, Y5)
	CLEAR(Y6, Y7)

loop:
	STEPS(0)
	STEPS(1)
	STEPS(2)
	STEPS(3)
	ADDQ $16, SI
	ADDQ $16, R12
	ADDQ $256, DX
	SUBQ $8, CX
	JNZ  loop

	MOVQ c+0(FP), DI
	MOVQ cStride+24(FP), R8
	MOVQ steps+40(FP), BX
	MOVQ scales+48(FP), R10
	MOVQ bias+56(FP), R11
	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	VZEROUPPER
	RET
