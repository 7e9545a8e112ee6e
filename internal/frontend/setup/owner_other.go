//go:build !unix

package setup

import "io/fs"

// On Windows, a new file inherits its folder's access list.
func copyOwner(string, fs.FileInfo) error { return nil }
