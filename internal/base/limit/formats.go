package limit

// Word files and mail.
const (
	WordBytes    = 96 << 20  // of the XML in a Word file, unzipped
	WordElements = 3_000_000 // in it
	MailParts    = 1000      // of one mail
	MailDepth    = 32        // of parts within parts, and of attachments within attachments
)
