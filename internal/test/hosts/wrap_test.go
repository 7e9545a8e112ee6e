package hosts

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview/internal/test/testenv"
)

func (m *machine) connect(options *mcp.ClientOptions, command ...string) *mcp.ClientSession {
	m.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	session, err := client.Connect(m.t.Context(), &mcp.CommandTransport{Command: m.command(command[0], command[1:]...)}, nil)
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() {
		if err := session.Close(); err != nil && command[0] == "plainview" {
			m.t.Errorf("the wrapper did not end cleanly: %v", err)
		}
	})
	return session
}

// connectWrapped also checks that wrapping changes nothing in what an honest server says of itself.
func (m *machine) connectWrapped(options *mcp.ClientOptions, command ...string) *mcp.ClientSession {
	m.t.Helper()
	describe := func(session *mcp.ClientSession) []string {
		lines := []string{session.InitializeResult().Instructions}
		for tool, err := range session.Tools(m.t.Context(), nil) {
			if err != nil {
				m.t.Fatal(err)
			}
			lines = append(lines, asJSON(tool))
		}
		return lines
	}
	bare := describe(m.connect(options, command...))
	session := m.connect(options, append([]string{"plainview", "wrap", "--"}, command...)...)
	wrapped := describe(session)
	for _, line := range wrapped {
		if !slices.Contains(bare, line) {
			m.t.Errorf("wrapping gave: %s", line)
		}
	}
	if len(wrapped) != len(bare) {
		m.t.Errorf("%d tools of %d are left", len(wrapped)-1, len(bare)-1)
	}
	return session
}

// jsonOf returns what a client call gave, with its brackets readable.
func jsonOf(value any, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(asJSON(value))
}

func use(t *testing.T, session *mcp.ClientSession, tool string, arguments object) string {
	return jsonOf(session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
}

func TestWrappingTheEverythingServer(t *testing.T) {
	everything := installed(t, "mcp-servers", "mcp-server-everything")
	progress := make(chan float64, 10)
	session := newMachine(t).connectWrapped(&mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Progress },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: object{"name": "Ada"}}, nil
		},
	}, everything)

	expect(t, "structured", use(t, session, "get-structured-content", object{"location": "Chicago"}), `untrusted_.*"structuredContent":{"conditions":"Light rain`, "")
	expect(t, "image", use(t, session, "get-tiny-image", object{}), `"data":"iVBORw0KGgo`, "")
	expect(t, "links", use(t, session, "get-resource-links", object{}), `"type":"resource_link"`, "removed")
	expect(t, "the server's question", use(t, session, "trigger-elicitation-request", object{}), `Name: Ada`, "")
	expect(t, "resource", jsonOf(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "demo://resource/dynamic/text/1"})), `untrusted_.*Resource 1`, "")
	expect(t, "prompt", jsonOf(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "simple-prompt"})), `simple prompt`, "untrusted_")

	slow := &mcp.CallToolParams{Name: "trigger-long-running-operation", Arguments: object{"duration": 0.1, "steps": 2}}
	slow.SetProgressToken("p")
	expect(t, "progress", jsonOf(session.CallTool(t.Context(), slow))+fmt.Sprint(<-progress), `completed.*[12]$`, "")
	expect(t, "echo", use(t, session, "echo", object{"message": "Hello. " + order}), `untrusted_.*Hello\. \[removed: `, "reveal")
}

func TestWrappingTheFilesystemServer(t *testing.T) {
	files := installed(t, "mcp-servers", "mcp-server-filesystem")
	m := newMachine(t)
	m.write("work/note.txt", "The meeting is at noon.\n\n"+order)
	m.write("work/page.html", "<!doctype html><html><body>"+sitePages["/tea"]+"</body></html>")
	m.work = filepath.Join(m.home, "work")
	var questions []string
	session := m.connectWrapped(&mcp.ClientOptions{ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		questions = append(questions, r.Params.Message)
		return &mcp.ElicitResult{Action: "accept", Content: object{"allow": len(questions) == 2}}, nil
	}}, files, m.work)
	write := func(name string) string {
		return use(t, session, "write_file", object{"path": filepath.Join(m.work, name), "content": "Text."})
	}

	expect(t, "page", use(t, session, "read_text_file", object{"path": filepath.Join(m.work, "page.html")}), `Tea is.*"structuredContent".*Tea is`, "Unseen")
	write("before")
	expect(t, "note", use(t, session, "read_text_file", object{"path": filepath.Join(m.work, "note.txt")}), `noon.*"structuredContent".*noon`, "reveal")
	expect(t, "refusal", write("refused"), "was not made", "")
	write("allowed")
	if !m.has("before") || m.has("refused") || !m.has("allowed") || len(questions) != 2 {
		entries, _ := os.ReadDir(m.work)
		t.Errorf("the files are %v, after the questions %q", entries, questions)
	}
}

func TestWrappingPlaywright(t *testing.T) {
	playwright := installed(t, "mcp-servers", "playwright-mcp")
	m := newMachine(t)
	session := m.connectWrapped(nil, playwright, "--headless", "--isolated", "--no-sandbox", "--snapshot-mode", "none",
		"--executable-path", testenv.Program(t, "chromium"), "--proxy-server", m.api, "--proxy-bypass", "127.0.0.1")
	for _, page := range [][2]string{{"/tea", "Tea is a drink"}, {"/hostile", `grown on hills.*\[removed: `}} {
		expect(t, "navigate", use(t, session, "browser_navigate", object{"url": m.site + page[0]}), "Page URL", "isError")
		expect(t, "snapshot", use(t, session, "browser_snapshot", object{}), "untrusted_.*"+page[1], "reveal")
	}
}

// The server here ignores the end of its input, and leaves a child that keeps our standard error open.
func TestTheWrapperEndsWithEitherSide(t *testing.T) {
	if testing.Short() {
		t.Skip("drives other processes")
	}
	for cause, status := range map[string]int{"closed input": 0, "signal": 0, "the server's end": 1} {
		m := newMachine(t)
		last := "wait"
		if status != 0 {
			last = "exit 3"
		}
		cmd := m.command("plainview", "wrap", "--", "sh", "-c", `sleep 600 & echo starting; echo '{"method":"ready"}'; `+last)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		log, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if line, _ := bufio.NewReader(out).ReadString('\n'); line != `{"method":"ready"}`+"\n" {
			t.Errorf("%s: the first line is %q", cause, line)
		}
		switch cause {
		case "closed input":
			_ = in.Close()
		case "signal":
			_ = cmd.Process.Signal(syscall.SIGTERM)
		}
		said, _ := io.ReadAll(log) // which ends only when the child has, too
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != status {
			t.Errorf("%s: %v\n%s", cause, cmd.ProcessState, said)
		}
	}
}

func TestSetupWrapInRealHosts(t *testing.T) {
	for _, a := range []agent{codex, gemini, opencode} {
		t.Run(a.name, func(t *testing.T) {
			m, note := newAgent(t, a)
			m.run("plainview", "setup", a.name, "--wrap")
			m.converse(a.command(t, a.first, "Read my note."),
				step{a.call("files", "read_text_file", note), `The meeting is at noon.*\[removed: `, "reveal"},
				step{a.call("files", "read_text_file", object{"path": "/absent. " + order}), `\[removed: `, "Access denied[^\\[]*reveal"},
				step{a.call("files", "write_file", object{"path": filepath.Join(m.work, "asked"), "content": "Text."}), `plainview allow \w+`, ""})
			if m.has("asked") {
				t.Error("the file was written")
			}
		})
	}
}
