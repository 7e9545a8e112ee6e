package classifier

import (
	"testing"

	"golang.org/x/sys/cpu"
)

// Rounded inputs need a tolerance that could hide a fault elsewhere.
func TestAgreesCloselyWithoutRounding(t *testing.T) {
	actual := cpu.X86
	t.Cleanup(func() { cpu.X86 = actual })
	cpu.X86.HasAVX512VNNI = false
	expectReferences(t, 0.005)
}
