// Package opencode carries the opencode plugin inside the command, so that
// `plainview setup opencode` needs no checkout.
package opencode

import _ "embed" // for the directive below

// Plugin is the source of the plugin.
//
//go:embed plainview.js
var Plugin []byte
