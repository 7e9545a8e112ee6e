package limit

// What a conversation remembers. Past these, the oldest is forgotten.
const (
	UserValues   = 32768   // words and addresses from the user
	FieldValues  = 65536   // values from structured fields and the user's files
	ProseBytes   = 8 << 20 // of the filters that stand for untrusted prose; then more calls are held
	Questions    = 64      // that wait for the user's answer
	WatchedFiles = 128     // downloads and scripts that would be held if run
)

// Tool calls and their results.
const (
	CallValues  = 500      // different values that one call acts on; more are held unchecked
	ResultBytes = 64 << 20 // of a hook's event with a tool's result
)
