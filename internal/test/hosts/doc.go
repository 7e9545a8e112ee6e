// Package hosts has only tests. They run the built command with real agent hosts
// and real MCP servers, against a scripted model and a site on loopback.
package hosts
