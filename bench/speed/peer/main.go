// Command peer converts files with html-to-markdown, to be timed beside `plainview clean`.
package main

import (
	"fmt"
	"log"
	"os"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
)

func main() {
	for _, name := range os.Args[1:] {
		html, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		markdown, err := htmltomarkdown.ConvertString(string(html))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(markdown)
	}
}
