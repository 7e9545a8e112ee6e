// Package output groups the code that writes a scanned page: as Markdown or text,
// cut to the part that was asked for, and inside its fence.
//
// It may import base and model.
package output
