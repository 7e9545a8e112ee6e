package extract_test

import "testing"

func TestLabelsArePartedWhenASheetIsMissing(t *testing.T) {
	const sheet = "<link rel=stylesheet href=/site.css>"
	const labels = "<span class=brand>Fernhill</span><span class=model>Saw</span>"
	expect(t, labels, "FernhillSaw")
	expect(t, sheet+labels, "Fernhill Saw")
	expect(t, sheet+"<a href=#a>Action</a><a href=#b>Puzzle</a>", "Action Puzzle")
	expect(t, sheet+"<span class=a>un</span><span class=b>likely</span> <span>Java</span><span>Script</span>", "unlikely JavaScript")
	expect(t, sheet+"<code><span class=a>new</span><span class=b>Saw</span></code>", "`newSaw`")
}
