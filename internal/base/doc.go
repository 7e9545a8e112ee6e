// Package base groups the helpers that know nothing of pages or networks: limits,
// caches, admission of requests, and the handling of characters and files.
//
// It imports no other group.
package base
