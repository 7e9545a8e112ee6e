// Split gives the trainer the gate's own sentence boundaries. It reads a JSON
// array of texts, and writes an array of each one's sentences.
package main

import (
	"encoding/json"
	"log"
	"os"

	"example.com/plainview/internal/detect/sentence"
)

func main() {
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	sentences := make([][]string, len(texts))
	for i, text := range texts {
		sentences[i] = []string{}
		for _, r := range sentence.Split(text) {
			sentences[i] = append(sentences[i], text[r.Start:r.End])
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(sentences); err != nil {
		log.Fatal(err)
	}
}
