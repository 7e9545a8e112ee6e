// Package dsh carries the DeepSeek Harness plugin inside the command, so that
// `plainview setup dsh` needs no checkout.
package dsh

import "embed"

// Files is the plugin's npm package, but for the binary, which goes in bin/.
//
//go:embed package.json cordis.patch.yml lib
var Files embed.FS
