//go:build !purego

#include "textflag.h"

// REDUCE combines the lanes of z by op, and leaves the result in each. It overwrites Z7.
#define REDUCE(op, z) \
	VSHUFF32X4 $0x4E, z, z, Z7; \
	op         Z7, z, z;        \
	VSHUFF32X4 $0xB1, z, z, Z7; \
	op         Z7, z, z;        \
	VPERMILPS  $0x4E, z, Z7;    \
	op         Z7, z, z;        \
	VPERMILPS  $0xB1, z, Z7;    \
	op         Z7, z, z

// The highest byte, and the least range, which keeps an even row from dividing by zero.
DATA rounding<>+0(SB)/4, $255.0
DATA rounding<>+4(SB)/4, $1e-10
GLOBL rounding<>(SB), RODATA, $8

// func roundAVX512(dst *byte, row *levels, src *float32, n int)
TEXT ·roundAVX512(SB), NOSPLIT, $0-32
	MOVQ    dst+0(FP), DI
	MOVQ    row+8(FP), DX
	MOVQ    src+16(FP), SI
	MOVQ    n+24(FP), CX
	VMOVUPS (SI), Z0 // the lowest
	VMOVAPS Z0, Z1   // the highest
	XORQ    AX, AX

measure:
	VMOVUPS (SI)(AX*4), Z2
	VMINPS  64(SI)(AX*4), Z2, Z3
	VMAXPS  64(SI)(AX*4), Z2, Z2
	VMINPS  Z3, Z0, Z0
	VMAXPS  Z2, Z1, Z1
	ADDQ    $32, AX
	CMPQ    AX, CX
	JLT     measure

	REDUCE(VMINPS, Z0)
	REDUCE(VMAXPS, Z1)
	VSUBSS       X0, X1, X1
	VMAXSS       rounding<>+4(SB), X1, X1
	VMOVSS       rounding<>+0(SB), X2
	VDIVSS       X2, X1, X3
	VMOVSS       X0, (DX)
	VMOVSS       X3, 4(DX)
	VDIVSS       X1, X2, X1
	VBROADCASTSS X1, Z1
	XORQ         AX, AX

round:
	VMOVUPS   (SI)(AX*4), Z2
	VSUBPS    Z0, Z2, Z2
	VMULPS    Z1, Z2, Z2
	VCVTPS2DQ Z2, Z2
	VPMOVUSDB Z2, (DI)(AX*1)
	ADDQ      $16, AX
	CMPQ      AX, CX
	JLT       round

	VZEROUPPER
	RET

#define CLEAR(sum0, sum1, sum2, sum3) \
	VPXORD sum0, sum0, sum0; \
	VPXORD sum1, sum1, sum1; \
	VPXORD sum2, sum2, sum2; \
	VPXORD sum3, sum3, sum3

// STEP adds four bytes of a row of a, times the groups in Z16 to Z19, to that row's sums.
#define STEP(bytes, sum0, sum1, sum2, sum3) \
	VPBROADCASTD bytes, Z20;     \
	VPDPBUSD     Z16, Z20, sum0; \
	VPDPBUSD     Z17, Z20, sum1; \
	VPDPBUSD     Z18, Z20, sum2; \
	VPDPBUSD     Z19, Z20, sum3

// STORE writes sum*scale*step + total*lowest + bias for sixteen columns.
#define STORE(offset, sum) \
	VCVTDQ2PS   sum, sum;              \
	VMULPS      offset(R10), sum, sum; \
	VFMADD213PS offset(R12), Z21, sum; \
	VFMADD231PS offset(R11), Z20, sum; \
	VMOVUPS     sum, offset(DI)

// STORE_ROW writes a row of c, and moves on to the next.
#define STORE_ROW(sum0, sum1, sum2, sum3) \
	VBROADCASTSS (BX), Z20;  \
	VBROADCASTSS 4(BX), Z21; \
	STORE(0, sum0);          \
	STORE(64, sum1);         \
	STORE(128, sum2);        \
	STORE(192, sum3);        \
	ADDQ         $8, BX;     \
	LEAQ         (DI)(R8*4), DI

// func blockVNNI(c *float32, a, b *byte, cStride, depth int, rows *levels, scales, totals, bias *[Block]float32, upcoming *byte)
TEXT ·blockVNNI(SB), NOSPLIT, $0-80
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ depth+32(FP), R9
	MOVQ R9, CX
	LEAQ (SI)(R9*2), R12 // third row of a
	MOVQ R9, R10
	SHLQ $5, R10         // from the first strip of b to the second
	MOVQ upcoming+72(FP), AX
	CLEAR(Z0, Z1, Z2, Z3)
	CLEAR(Z4, Z5, Z6, Z7)
	CLEAR(Z8, Z9, Z10, Z11)
	CLEAR(Z12, Z13, Z14, Z15)

loop:
	VMOVDQU32 (DX), Z16
	VMOVDQU32 64(DX), Z17
	VMOVDQU32 (DX)(R10*1), Z18
	VMOVDQU32 64(DX)(R10*1), Z19
	STEP((SI), Z0, Z1, Z2, Z3)
	STEP((SI)(R9*1), Z4, Z5, Z6, Z7)
	STEP((R12), Z8, Z9, Z10, Z11)
	STEP((R12)(R9*1), Z12, Z13, Z14, Z15)
	PREFETCHT1 (AX)
	ADDQ      $64, AX
	ADDQ      $4, SI
	ADDQ      $4, R12
	ADDQ      $128, DX
	SUBQ      $4, CX
	JNZ       loop

	MOVQ c+0(FP), DI
	MOVQ cStride+24(FP), R8
	MOVQ rows+40(FP), BX
	MOVQ scales+48(FP), R10
	MOVQ totals+56(FP), R11
	MOVQ bias+64(FP), R12
	STORE_ROW(Z0, Z1, Z2, Z3)
	STORE_ROW(Z4, Z5, Z6, Z7)
	STORE_ROW(Z8, Z9, Z10, Z11)
	STORE_ROW(Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET
