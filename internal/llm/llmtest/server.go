// Package llmtest stands in for a model's server. It follows OpenAI's published
// schema of chat completions, and shares no code with the client.
package llmtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// Call is what the model is given.
type Call struct {
	Model, Key, Instructions, Data string
	// Choices are those that the reply's schema allows.
	Choices []string
	// Number counts the calls from 1.
	Number int
}

// Server is an [http.Handler] for POST /v1/chat/completions.
type Server struct {
	// Reply returns the message's text. It may instead write an error, and return "".
	Reply func(http.ResponseWriter, Call) string
	Delay time.Duration

	mu                    sync.Mutex
	calls, inFlight, peak int
}

// Answer is a reply that follows the schema.
func Answer(choice string) string { return fmt.Sprintf(`{"answer": %q}`, choice) }

// Fail writes an error as OpenAI does, and returns "".
func Fail(w http.ResponseWriter, status int, kind, message string) string {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"error": {"message": %q, "type": %q, "param": null, "code": null}}`, message, kind)
	return ""
}

// Calls returns the number of calls so far, and the most that were in flight at once.
func (s *Server) Calls() (calls, peak int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls, s.peak
}

func (s *Server) count(begun, inFlight int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls, s.inFlight = s.calls+begun, s.inFlight+inFlight
	s.peak = max(s.peak, s.inFlight)
	return s.calls
}

type request struct {
	Model    string
	Messages []struct{ Role, Content string }
	Format   struct {
		Type   string
		Schema struct {
			Name   string
			Schema struct {
				Properties map[string]struct{ Enum []string }
			}
		} `json:"json_schema"`
	} `json:"response_format"`
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	number := s.count(1, 1)
	defer s.count(0, -1)
	w.Header().Set("Content-Type", "application/json")
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		Fail(w, http.StatusNotFound, "invalid_request_error", "Invalid URL")
		return
	}
	var in request
	if json.NewDecoder(r.Body).Decode(&in) != nil || in.Model == "" || in.Format.Type != "json_schema" || in.Format.Schema.Name == "" ||
		len(in.Messages) != 2 || in.Messages[0].Role != "system" || in.Messages[1].Role != "user" {
		Fail(w, http.StatusBadRequest, "invalid_request_error", "The request does not follow the schema.")
		return
	}
	time.Sleep(s.Delay)
	text := s.Reply(w, Call{
		Model: in.Model, Key: r.Header.Get("Authorization"), Instructions: in.Messages[0].Content, Data: in.Messages[1].Content,
		Choices: in.Format.Schema.Schema.Properties["answer"].Enum, Number: number,
	})
	if text != "" {
		content, _ := json.Marshal(text) // Text always can be.
		_, _ = fmt.Fprintf(w, `{"id": "chatcmpl-%d", "object": "chat.completion", "created": 1, "model": %q, "choices": [`+
			`{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": %s, "refusal": null}}]}`, number, in.Model, content)
	}
}
