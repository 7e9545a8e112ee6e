package httpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"
)

// problem is the answer to a request that never got a Result. It repeats
// nothing that the client sent.
type problem struct {
	status        int
	message, hint string
	retryAfter    int // seconds
}

func badRequest(message string) *problem {
	return &problem{status: http.StatusBadRequest, message: message}
}

func (p problem) write(w http.ResponseWriter) {
	if p.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(p.retryAfter))
	}
	if p.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	// Otherwise net/http would wait for the unread body before it answers.
	w.Header().Set("Connection", "close")
	writeJSON(w, p.status, struct {
		Error string `json:"error"`
		Hint  string `json:"hint,omitempty"`
	}{p.message, p.hint})
}

// linger discards the rest of a refused body for a moment. A client that sends
// all before it reads would otherwise see a broken connection, not the refusal.
func linger(w http.ResponseWriter, r *http.Request) {
	const moment = 2 * time.Second
	controller := http.NewResponseController(w)
	if w.Header().Get("Connection") == "close" && controller.Flush() == nil && controller.SetReadDeadline(time.Now().Add(moment)) == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		http.Error(w, "internal error", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a client that left needs no answer
}
