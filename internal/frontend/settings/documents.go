package settings

import (
	"fmt"
	"os"
)

// LargestInput is the size up to which a file must be read before the gate can tell whether it is too large.
func (s Settings) LargestInput() int { return max(s.MaxBytes, s.MaxDocumentBytes) }

func announceCompile() {
	fmt.Fprintln(os.Stderr, "plainview: compiling the PDF reader, which takes a few seconds and is kept for next time")
}
