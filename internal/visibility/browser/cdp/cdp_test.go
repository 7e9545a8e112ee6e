package cdp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestLongMessageFailsOnlyItsCommand(t *testing.T) {
	r := bufio.NewReaderSize(strings.NewReader(`{"id":7,"result":"`+strings.Repeat("x", 500)+"\"}\x00"+`{"id":8}`+"\x00"), 16)
	if m, err := readMessage(r, 100); err != nil || m.ID != 7 || m.decode("A.b", nil) == nil {
		t.Errorf("got %+v, %v", m, err)
	}
	if m, err := readMessage(r, 100); err != nil || m.ID != 8 || m.decode("A.b", nil) != nil {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestStuckBrowserHoldsNobody(t *testing.T) {
	answers, hangUp := io.Pipe()
	unread, commands := io.Pipe()
	defer func() { _ = unread.Close() }()
	s := New(answers, commands).Session("")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Call(ctx, "A.b", nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_ = hangUp.Close()
	if err := s.Call(t.Context(), "A.b", nil, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}
