// Package pass lets a host's hook, which hears the user, vouch for a URL to the
// MCP server, which is another process and does not. A pass is an empty private
// file, named by the URL's hash.
package pass

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"example.com/plainview/internal/base/statefile"
)

// Lifetime leaves a user time to answer the host's own question about the call.
const Lifetime = 30 * time.Minute

// Dir returns the folder of passes.
func Dir() (string, error) { return statefile.Dir("passes") }

func path(url string) (string, error) {
	dir, err := Dir()
	sum := sha256.Sum256([]byte(url))
	return filepath.Join(dir, hex.EncodeToString(sum[:])), err
}

// Issue vouches for url, which must be in its normal form.
func Issue(url string) error {
	file, err := path(url)
	if err != nil {
		return err
	}
	return statefile.Replace(file, nil, statefile.FileMode)
}

// Holds reports whether a hook has lately vouched for url.
func Holds(url string) bool {
	file, err := path(url)
	if err != nil {
		return false
	}
	info, err := os.Stat(file)
	return err == nil && time.Since(info.ModTime()) < Lifetime
}
