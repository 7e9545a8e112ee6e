package limit

// Pictured text.
const (
	FormulaBytes  = 4096 // of one formula's unseen source; a longer one gives a mark
	FormulaNodes  = 4000 // likewise, of a drawn formula
	PicturedWords = 3    // that nobody sees, in formulas and flags with no seen letter between them
)
