package page

// File marks a code block that is a whole text file, shown as it is written.
// Its Text lacks only the file's last "\n", and keeps CRLF and form feeds. Link
// spans name the targets that the text spells out, and are not drawn.
type File struct {
	// Headings are those of Markdown source, in order.
	Headings []FileHeading
}

// FileHeading is a line of a file that starts a section.
type FileHeading struct {
	Line  int // from 1
	Level int // 1 to 6
}

// The notices about files.
const (
	InvisibleRemoved Notice = "invisible-characters-removed"
	MarkersDefused   Notice = "markers-defused"
)
