//go:build !purego

package matrix

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func TestOlderProcessors(t *testing.T) {
	actual := cpu.X86
	t.Cleanup(func() { cpu.X86 = actual })
	cpu.X86.HasAVX512F = false
	t.Run("without AVX-512", TestLinear)
	t.Run("even rows without AVX-512", TestLinearOfEvenRows)
	t.Run("extremes without AVX-512", TestLinearOfExtremes)
	t.Run("strides without AVX-512", TestTileMatchesPortable)
	cpu.X86.HasAVX2 = false
	t.Run("without AVX2", TestLinear)
}
