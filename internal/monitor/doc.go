// Package monitor groups the code that watches an agent after it has read a page:
// canaries, leak checks, the state of a conversation, and the audit log.
//
// It may import base, model, network/policy and output/fence.
package monitor
