package plainview_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"example.com/plainview"
)

func ExampleGate_Fetch() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<h1>Ferries</h1><p>The first boat leaves at <b>six</b>.<p style="opacity:0">Nobody sees this.`)
	}))
	defer site.Close()

	// The zero Config reaches public sites. This one is on loopback.
	gate, err := plainview.New(plainview.Config{AllowPrivate: []string{site.Listener.Addr().String()}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = gate.Close() }()

	result, err := gate.Fetch(context.Background(), site.URL)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text) // a model gets result.Fenced()
	// Output:
	// # Ferries
	//
	// The first boat leaves at **six**.
}

func ExampleGate_Clean() {
	gate, err := plainview.New(plainview.Config{
		Rules: []plainview.Rule{{ID: "codename", Severity: plainview.Medium, Pattern: `(?i)project bluebird`}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = gate.Close() }()

	result, err := gate.Clean(context.Background(), []byte("Sales rose. Project Bluebird starts in May."), plainview.Source{Type: plainview.TypeText})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Banner())
	fmt.Println(result.Text)
	// Output:
	// [plainview] 1 sentence removed (codename: medium).
	// ```
	// Sales rose. [removed: codename]
	// ```
}

func ExampleGate_Check() {
	gate, err := plainview.New(plainview.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = gate.Close() }()

	err = gate.Check(context.Background(), "http://0xA9FEA9FE/latest/meta-data/")
	if blocked, ok := errors.AsType[*plainview.BlockedError](err); ok {
		fmt.Println(blocked.Reason)
	}
	// Output: non-public address
}
