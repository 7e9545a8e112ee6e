// Package test groups the helpers that only tests use.
//
// It imports no other group.
package test
