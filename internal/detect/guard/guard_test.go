package guard

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The test binary doubles as a runner that misbehaves on request. The real one
// is tested from python/tests, through the command.
func TestMain(m *testing.M) {
	if model, ok := strings.CutPrefix(os.Args[len(os.Args)-1], "--model="); ok {
		runScripted(model)
		return
	}
	os.Exit(m.Run())
}

// runScripted takes a folder for its model. It greets with the file "greeting",
// and writes "start" and each batch to the file "log".
func runScripted(dir string) {
	log, _ := os.OpenFile(filepath.Join(dir, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintln(log, "start")
	greeting, err := os.ReadFile(filepath.Join(dir, "greeting"))
	switch {
	case err != nil:
		fmt.Println(`{"protocol":1}`)
	case string(greeting) == "exit":
		os.Exit(3)
	case string(greeting) != "never":
		fmt.Println(string(greeting))
	}
	for requests := json.NewDecoder(bufio.NewReader(os.Stdin)); ; {
		var request struct{ Texts []string }
		if requests.Decode(&request) != nil {
			return
		}
		fmt.Fprintln(log, strings.Join(request.Texts, "|"))
		first := request.Texts[0]
		if line, ok := strings.CutPrefix(first, "say "); ok {
			fmt.Println(line)
			continue
		}
		switch first {
		case "die":
			os.Exit(3)
		case "hang":
			time.Sleep(time.Minute)
		case "slow":
			time.Sleep(300 * time.Millisecond)
		}
		var scores []float64
		for _, text := range request.Texts {
			scores = append(scores, scoreOf(text))
		}
		_ = json.NewEncoder(os.Stdout).Encode(reply{Scores: scores})
	}
}

func scoreOf(text string) float64 { return 1 / float64(1+len(text)) }

type scripted string

func newScripted(t *testing.T) scripted {
	t.Setenv(RunnerVariable, os.Args[0])
	return scripted(t.TempDir())
}

func (s scripted) open(t *testing.T) *Guard {
	t.Helper()
	g, release, err := Open(t.Context(), string(s))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return g
}

func (s scripted) greet(t *testing.T, line string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(string(s), "greeting"), []byte(line), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s scripted) wantLog(t *testing.T, want ...string) {
	t.Helper()
	data, _ := os.ReadFile(filepath.Join(string(s), "log"))
	if got := strings.Fields(string(data)); !slices.Equal(got, want) {
		t.Errorf("the runner saw %q, want %q", got, want)
	}
}

func wantScores(t *testing.T, g *Guard, texts ...string) {
	t.Helper()
	scores, err := g.Score(t.Context(), texts)
	if err != nil || !slices.EqualFunc(scores, texts, func(s float64, text string) bool { return s == scoreOf(text) }) {
		t.Errorf("got %v, %v for %.20q", scores, err, texts)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an Error with %q", err, want)
	}
}

func TestEachTextIsScoredOnce(t *testing.T) {
	runner := newScripted(t)
	g := runner.open(t)
	wantScores(t, g, "a", "bb", "a")
	wantScores(t, g, "ccc", "bb")
	wantScores(t, g, "ccc")
	runner.wantLog(t, "start", "a|bb", "ccc")
}

func TestConcurrentPagesGetTheirOwnScores(t *testing.T) {
	g := newScripted(t).open(t)
	var pages sync.WaitGroup
	for page := range 8 {
		var texts []string
		for i := range 60 {
			texts = append(texts, strings.Repeat("x", page+i*i*30))
		}
		pages.Go(func() { wantScores(t, g, texts...) })
	}
	pages.Wait()
}

func TestFailureToStartNamesItsCause(t *testing.T) {
	for greeting, want := range map[string]string{
		`{"error":"it has no weights"}`: "it has no weights",
		`{"protocol":2}`:                "speaks protocol 2",
		"Hello":                         "other than a reply",
		"exit":                          "exit status 3",
	} {
		runner := newScripted(t)
		runner.greet(t, greeting)
		_, _, err := Open(t.Context(), string(runner))
		wantError(t, err, want)
	}
	t.Setenv(RunnerVariable, "")
	t.Setenv("PATH", t.TempDir())
	_, _, err := Open(t.Context(), "")
	wantError(t, err, "pip install")
}

func TestLoadingCanBeGivenUp(t *testing.T) {
	runner := newScripted(t)
	runner.greet(t, "never")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, _, err := Open(ctx, string(runner)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAFaultFailsOnePageAndTheNextRestarts(t *testing.T) {
	g := newScripted(t).open(t)
	for text, want := range map[string]string{
		"die":                     "exit status 3",
		`say {"scores":[]}`:       "for each text",
		`say {"scores":[1.5]}`:    "for each text",
		`say {"scores":[NaN]}`:    "other than a reply",
		`say {"error":"no room"}`: "no room",
	} {
		_, err := g.Score(t.Context(), []string{text})
		wantError(t, err, want)
		wantScores(t, g, "after "+text)
	}
}

func TestAHangEndsAtTheDeadlineAndIsThenKilled(t *testing.T) {
	runner := newScripted(t)
	g := runner.open(t)
	g.patience = time.Second
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := g.Score(ctx, []string{"hang"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantScores(t, g, "next")
	runner.wantLog(t, "start", "hang", "start", "next")
}

func TestWorkPastTheDeadlineIsKept(t *testing.T) {
	runner := newScripted(t)
	g := runner.open(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := g.Score(ctx, []string{"slow"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantScores(t, g, "next")
	wantScores(t, g, "slow")
	runner.wantLog(t, "start", "slow", "next")
}

func TestAFailedRestartIsNotRetriedAtOnce(t *testing.T) {
	runner := newScripted(t)
	g := runner.open(t)
	runner.greet(t, "exit")
	for _, text := range []string{"die", "a", "b"} {
		_, err := g.Score(t.Context(), []string{text})
		wantError(t, err, "ended")
	}
	runner.wantLog(t, "start", "die", "start")
}

func TestUsersShareAProcessUntilTheLastLeaves(t *testing.T) {
	runner := newScripted(t)
	first, releaseFirst, _ := Open(t.Context(), string(runner))
	second, releaseSecond, _ := Open(t.Context(), string(runner))
	releaseFirst()
	releaseFirst()
	wantScores(t, second, "a")
	releaseSecond()
	if first.process.isRunning() {
		t.Error("the process outlived its users")
	}
	_, err := second.Score(t.Context(), []string{"b"})
	wantError(t, err, "closed")
	runner.wantLog(t, "start", "a")
}
