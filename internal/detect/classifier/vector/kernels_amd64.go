//go:build !purego

package vector

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		rectify, rectifySum, gelu, softmax = rectifyAVX2, rectifySumAVX2, geluAVX2, softmaxAVX2
		addAndMeasure, standardise = addAndMeasureAVX2, standardiseAVX2
		pool, dot = poolAVX2, dotAVX2
	}
}

func rectifyAVX2(values []float32)
func rectifySumAVX2(values []float32, a, b, c []int16, step float32)
func geluAVX2(values []float32)
func softmaxAVX2(values []float32)
func addAndMeasureAVX2(values, other []float32) (sum, squares float32)
func standardiseAVX2(values, gain, bias []float32, mean, scale float32)
func poolAVX2(means, highest, rows []float32, count int)
func dotAVX2(a, b []float32) (sum float32)
