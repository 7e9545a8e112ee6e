//go:build !purego

#include "textflag.h"

// Each loop counts AX up, eight numbers at a time, to the length in CX.
#define NEXT(label) \
	ADDQ $8, AX; \
	CMPQ AX, CX; \
	JLT  label

// REDUCE combines the lanes of y by op, and leaves the result in each. It overwrites Y7.
#define REDUCE(op, y) \
	VPERM2F128 $1, y, y, Y7; \
	op         Y7, y, y;     \
	VPERMILPS  $0x4E, y, Y7; \
	op         Y7, y, y;     \
	VPERMILPS  $0xB1, y, Y7; \
	op         Y7, y, y

// A least-squares fit of 2^x from -0.5 to 0.5, highest power first, and a bound for x.
DATA exp2<>+0(SB)/4, $0.00956056
DATA exp2<>+4(SB)/4, $0.05591746
DATA exp2<>+8(SB)/4, $0.24024984
DATA exp2<>+12(SB)/4, $0.69312192
DATA exp2<>+16(SB)/4, $0.99999919
DATA exp2<>+20(SB)/4, $-60.0
GLOBL exp2<>(SB), RODATA, $24

#define PREPARE_EXP2 \
	VBROADCASTSS exp2<>+0(SB), Y8;   \
	VBROADCASTSS exp2<>+4(SB), Y9;   \
	VBROADCASTSS exp2<>+8(SB), Y10;  \
	VBROADCASTSS exp2<>+12(SB), Y11; \
	VBROADCASTSS exp2<>+16(SB), Y12; \
	VBROADCASTSS exp2<>+20(SB), Y13

// EXP2 sets Y1 to 2 to the power of Y0, to three parts in a million. The whole
// part of Y0 goes straight into the exponent's bits. It overwrites Y0 and Y7.
#define EXP2 \
	VMAXPS      Y13, Y0, Y0;  \
	VROUNDPS    $0, Y0, Y7;   \
	VSUBPS      Y7, Y0, Y0;   \
	VMOVAPS     Y8, Y1;       \
	VFMADD213PS Y9, Y0, Y1;   \
	VFMADD213PS Y10, Y0, Y1;  \
	VFMADD213PS Y11, Y0, Y1;  \
	VFMADD213PS Y12, Y0, Y1;  \
	VCVTPS2DQ   Y7, Y7;       \
	VPSLLD      $23, Y7, Y7;  \
	VPADDD      Y7, Y1, Y1

// func rectifyAVX2(values []float32)
TEXT ·rectifyAVX2(SB), NOSPLIT, $0-24
	MOVQ   values_base+0(FP), DI
	MOVQ   values_len+8(FP), CX
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0

loop:
	VMAXPS  (DI)(AX*4), Y0, Y1
	VMOVUPS Y1, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func rectifySumAVX2(values []float32, a, b, c []int16, step float32)
TEXT ·rectifySumAVX2(SB), NOSPLIT, $0-100
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	MOVQ         c_base+72(FP), BX
	VBROADCASTSS step+96(FP), Y4
	XORQ         AX, AX
	VPXOR        Y0, Y0, Y0

loop:
	VPMOVSXWD (SI)(AX*2), Y1
	VPMOVSXWD (DX)(AX*2), Y2
	VPMOVSXWD (BX)(AX*2), Y3
	VPADDD    Y2, Y1, Y1
	VPADDD    Y3, Y1, Y1
	VPMAXSD   Y0, Y1, Y1
	VCVTDQ2PS Y1, Y1
	VMULPS    Y4, Y1, Y1
	VMOVUPS   Y1, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// The normal distribution's share below x is close to 1 / (1 + 2^(x*p(x*x))). These
// are p's coefficients, highest power first, the bound on x within which it is fitted, and 1.
DATA normal<>+0(SB)/4, $0.00102042233
DATA normal<>+4(SB)/4, $-0.106813653
DATA normal<>+8(SB)/4, $-2.30107964
DATA normal<>+12(SB)/4, $6.0
DATA normal<>+16(SB)/4, $-6.0
DATA normal<>+20(SB)/4, $1.0
GLOBL normal<>(SB), RODATA, $24

// func geluAVX2(values []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	XORQ         AX, AX
	PREPARE_EXP2
	VBROADCASTSS normal<>+0(SB), Y2
	VBROADCASTSS normal<>+4(SB), Y3
	VBROADCASTSS normal<>+8(SB), Y4
	VBROADCASTSS normal<>+12(SB), Y5
	VBROADCASTSS normal<>+16(SB), Y6
	VBROADCASTSS normal<>+20(SB), Y14

loop:
	VMINPS      (DI)(AX*4), Y5, Y0
	VMAXPS      Y6, Y0, Y0
	VMULPS      Y0, Y0, Y7
	VMOVAPS     Y2, Y1
	VFMADD213PS Y3, Y7, Y1
	VFMADD213PS Y4, Y7, Y1
	VMULPS      Y1, Y0, Y0
	EXP2
	VADDPS      Y14, Y1, Y1
	VMOVUPS     (DI)(AX*4), Y0
	VDIVPS      Y1, Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

DATA log2E<>(SB)/4, $1.44269504
GLOBL log2E<>(SB), RODATA, $4

// func softmaxAVX2(values []float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	PREPARE_EXP2
	VBROADCASTSS log2E<>(SB), Y4
	VMOVUPS      (DI), Y2   // the highest
	VXORPS       Y3, Y3, Y3 // the sum
	XORQ         AX, AX

highest:
	VMAXPS (DI)(AX*4), Y2, Y2
	NEXT(highest)
	REDUCE(VMAXPS, Y2)
	XORQ   AX, AX

powers:
	VMOVUPS (DI)(AX*4), Y0
	VSUBPS  Y2, Y0, Y0
	VMULPS  Y4, Y0, Y0
	EXP2
	VADDPS  Y1, Y3, Y3
	VMOVUPS Y1, (DI)(AX*4)
	NEXT(powers)
	REDUCE(VADDPS, Y3)
	XORQ    AX, AX

shares:
	VMOVUPS (DI)(AX*4), Y0
	VDIVPS  Y3, Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(shares)
	VZEROUPPER
	RET

// func addAndMeasureAVX2(values, other []float32) (sum, squares float32)
TEXT ·addAndMeasureAVX2(SB), NOSPLIT, $0-56
	MOVQ   values_base+0(FP), DI
	MOVQ   values_len+8(FP), CX
	MOVQ   other_base+24(FP), SI
	XORQ   AX, AX
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2

loop:
	VMOVUPS     (DI)(AX*4), Y0
	VADDPS      (SI)(AX*4), Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	VADDPS      Y0, Y1, Y1
	VFMADD231PS Y0, Y0, Y2
	NEXT(loop)
	REDUCE(VADDPS, Y1)
	REDUCE(VADDPS, Y2)
	VMOVSS      X1, sum+48(FP)
	VMOVSS      X2, squares+52(FP)
	VZEROUPPER
	RET

// func standardiseAVX2(values, gain, bias []float32, mean, scale float32)
TEXT ·standardiseAVX2(SB), NOSPLIT, $0-80
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	MOVQ         gain_base+24(FP), SI
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS mean+72(FP), Y2
	VBROADCASTSS scale+76(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      Y3, Y0, Y0
	VMOVUPS     (DX)(AX*4), Y1
	VFMADD231PS (SI)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func poolAVX2(means, highest, rows []float32, count int)
TEXT ·poolAVX2(SB), NOSPLIT, $0-80
	MOVQ         means_base+0(FP), DI
	MOVQ         means_len+8(FP), CX
	MOVQ         highest_base+24(FP), DX
	MOVQ         rows_base+48(FP), SI
	MOVQ         count+72(FP), R8
	VXORPS       X3, X3, X3
	VCVTSI2SSQ   R8, X3, X3
	VBROADCASTSS X3, Y3
	XORQ         AX, AX

columns:
	LEAQ    (SI)(AX*4), R9
	MOVQ    R8, R10
	VXORPS  Y1, Y1, Y1
	VMOVUPS (R9), Y2

rows:
	VADDPS (R9), Y1, Y1
	VMAXPS (R9), Y2, Y2
	LEAQ   (R9)(CX*4), R9
	DECQ   R10
	JNZ    rows

	VDIVPS  Y3, Y1, Y1
	VMOVUPS Y1, (DI)(AX*4)
	VMOVUPS Y2, (DX)(AX*4)
	NEXT(columns)
	VZEROUPPER
	RET

// func dotAVX2(a, b []float32) (sum float32)
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ   a_base+0(FP), DI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), SI
	XORQ   AX, AX
	VXORPS Y1, Y1, Y1

loop:
	VMOVUPS     (DI)(AX*4), Y0
	VFMADD231PS (SI)(AX*4), Y0, Y1
	NEXT(loop)
	REDUCE(VADDPS, Y1)
	VMOVSS      X1, sum+48(FP)
	VZEROUPPER
	RET
