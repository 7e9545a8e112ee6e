// Package input owns the table of readers, which turn bytes of a known type into
// an HTML tree or a page. Each format has a package below it.
//
// It may import base, model and the thresholds in package visibility.
package input
