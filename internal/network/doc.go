// Package network groups the code that decides which addresses may be reached,
// and the only code that connects to a page's hosts.
//
// It may import base and model.
package network
