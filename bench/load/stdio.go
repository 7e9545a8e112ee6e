package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
)

// child is a command that answers each line of JSON with one.
type child struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// startChild keeps the user's settings and state away from the command.
func startChild(home string, args ...string) (*child, error) {
	cmd := exec.Command(*binary, args...)
	cmd.Env = []string{"HOME=" + home}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &child{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

func (c *child) send(message object) error { return json.NewEncoder(c.in).Encode(message) }

func (c *child) ask(message object) ([]byte, error) {
	if err := c.send(message); err != nil {
		return nil, err
	}
	return c.out.ReadBytes('\n')
}

func (c *child) stop() error { return errors.Join(c.in.Close(), c.cmd.Wait()) }

const mcpVersion = "2025-06-18"

func (c *child) initializeMCP() error {
	_, err := c.ask(object{"jsonrpc": "2.0", "id": "start", "method": "initialize", "params": object{
		"protocolVersion": mcpVersion, "capabilities": object{}, "clientInfo": object{"name": "load", "version": "1"},
	}})
	return errors.Join(err, c.send(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))
}

func toolCall(id int, tool string, arguments object) object {
	return object{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": object{"name": tool, "arguments": arguments}}
}

// beWrapped is the MCP server that plainview wrap runs. Any tool gives the sample of the number that it is asked for.
func beWrapped() error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     any
			Method string
			Params struct{ Arguments struct{ Number int } }
		}
		if err := in.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if request.ID == nil {
			continue
		}
		result := object{"content": []object{{"type": "text", "text": sampleOf(request.Params.Arguments.Number).content}}}
		if request.Method == "initialize" {
			result = object{"protocolVersion": mcpVersion, "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "routes", "version": "1"}}
		}
		if err := out.Encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result}); err != nil {
			return err
		}
	}
}
