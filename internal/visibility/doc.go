// Package visibility defines what "seen" means, for every engine. Below it, static
// decides that without a browser, and browser decides it with Chromium.
//
// It may import base and model.
package visibility
