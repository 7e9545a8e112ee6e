//go:build !purego

#include "textflag.h"

// STEP adds the next element of a row of a, times V16 to V19, to that row's sums.
#define STEP(row, sum0, sum1, sum2, sum3) \
	VLD1R.P 4(row), [V20.S4];        \
	VFMLA   V16.S4, V20.S4, sum0.S4; \
	VFMLA   V17.S4, V20.S4, sum1.S4; \
	VFMLA   V18.S4, V20.S4, sum2.S4; \
	VFMLA   V19.S4, V20.S4, sum3.S4

// Instructions that Go's assembler lacks, by register number.
#define SSHR24_4S(n, d)  WORD $(0x4F280400 | (n<<5) | d)
#define SCVTF_4S(n, d)   WORD $(0x4E21D800 | (n<<5) | d)
#define FMUL_4S(m, n, d) WORD $(0x6E20DC00 | (m<<16) | (n<<5) | d)

// WIDEN turns one byte in each lane of a register into a scaled float.
#define WIDEN(shift, from, scales) \
	VSHL   shift, from.S4, V8.S4; \
	SSHR24_4S(8, 8);              \
	SCVTF_4S(8, 8);               \
	FMUL_4S(scales, 8, 8);        \
	VST1.P [V8.S4], 16(R0)

// WIDEN_ROW does so for the group in V16 to V23.
#define WIDEN_ROW(shift) \
	WIDEN(shift, V16, 0); \
	WIDEN(shift, V17, 1); \
	WIDEN(shift, V18, 2); \
	WIDEN(shift, V19, 3); \
	WIDEN(shift, V20, 4); \
	WIDEN(shift, V21, 5); \
	WIDEN(shift, V22, 6); \
	WIDEN(shift, V23, 7)

// func halfTileNEON(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·halfTileNEON(SB), NOSPLIT, $0-56
	MOVD c+0(FP), R0  // R0 to R3 are the rows of c
	MOVD a+8(FP), R4  // R4 to R7 are the rows of a
	MOVD b+16(FP), R8
	MOVD cStride+24(FP), R9
	MOVD aStride+32(FP), R10
	MOVD bStride+40(FP), R11
	MOVD depth+48(FP), R12
	ADD  R9<<2, R0, R1
	ADD  R9<<2, R1, R2
	ADD  R9<<2, R2, R3
	ADD  R10<<2, R4, R5
	ADD  R10<<2, R5, R6
	ADD  R10<<2, R6, R7

	VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R2), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R3), [V12.S4, V13.S4, V14.S4, V15.S4]

loop:
	VLD1 (R8), [V16.S4, V17.S4, V18.S4, V19.S4]
	STEP(R4, V0, V1, V2, V3)
	STEP(R5, V4, V5, V6, V7)
	STEP(R6, V8, V9, V10, V11)
	STEP(R7, V12, V13, V14, V15)
	ADD  R11<<2, R8
	SUBS $1, R12
	BNE  loop

	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	VST1 [V4.S4, V5.S4, V6.S4, V7.S4], (R1)
	VST1 [V8.S4, V9.S4, V10.S4, V11.S4], (R2)
	VST1 [V12.S4, V13.S4, V14.S4, V15.S4], (R3)
	RET

// func widenNEON(dst *float32, src *byte, scales *[TileCols]float32, groups int)
TEXT ·widenNEON(SB), NOSPLIT, $0-32
	MOVD   dst+0(FP), R0
	MOVD   src+8(FP), R1
	MOVD   scales+16(FP), R2
	MOVD   groups+24(FP), R3
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1   (R2), [V4.S4, V5.S4, V6.S4, V7.S4]

loop:
	VLD1.P 64(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R1), [V20.S4, V21.S4, V22.S4, V23.S4]
	WIDEN_ROW($24)
	WIDEN_ROW($16)
	WIDEN_ROW($8)
	WIDEN_ROW($0)
	SUBS   $1, R3
	BNE    loop
	RET
