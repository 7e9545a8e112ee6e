package maincontent

// KeepAllButCopies is Label as if the model had chosen every block.
func KeepAllButCopies(p Page) {
	f := newLayout(p).measure()
	f.keepContentRegion()
	f.dropCopies()
}
