package pdfium

// memory is an instance's linear memory. It is reserved outside Go's heap, so it
// grows without being copied, does not slow the collector's pace, and goes back
// to the system at once.
type memory struct {
	reserved []byte
	// ranOut is true once it could not grow. PDFium may carry on and leave an image
	// out, which would uncover the text behind it.
	ranOut bool
}

// Reallocate implements api.LinearMemory.
func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) {
		m.ranOut = true
		return nil
	}
	return m.reserved[:size]
}

// Free implements api.LinearMemory. The runtime calls it when a deadline stops a
// call, but bitmaps may still be read then, so only [instance.close] releases the memory.
func (m *memory) Free() {}
