// Package plainview is a gate between the web and an LLM agent. It fetches a
// page and returns what a person would see, as Markdown, scanned for prompt
// injection and fenced as data.
//
// Most callers make one [Gate] with [New] and the zero [Config], call
// [Gate.Fetch], and give the model [Result.Fenced]. [Gate.Clean] does the same
// for content at hand, and [Gate.Check] only asks the network policy.
//
// Detection is a filter that a determined attacker can pass. What comes through
// is still untrusted.
package plainview

// Version is the release of this module, its command and its plugins.
const Version = "0.1.0"
