// Package visibility defines what "seen" means, for every engine. Below it, static
// decides that without a browser, browser decides it with Chromium, and stylesheet
// fetches a page's sheets for both.
//
// It may import base and model.
package visibility
