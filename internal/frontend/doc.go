// Package frontend groups the ways in which programs and people reach a gate:
// settings, MCP, HTTP, the pipe, hooks, and the commands that set up a host.
//
// It may import the root package, base, model, monitor, output and network/policy.
package frontend
