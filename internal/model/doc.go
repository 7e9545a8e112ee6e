// Package model groups the values that pass between the stages: a document, its
// styled tree, and the page of text that is made from it. They do no I/O.
//
// It may import base.
package model
