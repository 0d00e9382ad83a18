package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/sashabaranov/go-openai"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/internal/wait"
)

const (
	// temperature stands for 0, which the client library would leave out.
	temperature  = 0.01
	largestReply = 1 << 20
	// A call is given up after waiting so long for a rate limit, for a server that is
	// down, or for one that fails on this call or has never answered.
	limitedFor = 15 * time.Minute
	downFor    = 2 * time.Minute
	failingFor = 3 * time.Second
)

// ErrNoAnswer marks a failure that may be due to one piece of data, such as a reply
// that is none of the choices. Other calls may still succeed.
var ErrNoAnswer = errors.New("no answer")

// Options says which model to ask.
type Options struct {
	// URL is the root of the API. Nothing is sent elsewhere, not even by a redirect.
	URL, Model string
	// Key may be empty. No error shows it.
	Key string
	// Patience is the longest wait for one reply.
	Patience time.Duration
	// Transport is nil for the default.
	Transport http.RoundTripper
}

// Client asks a model. It is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	// chat stands in for the library's client. As a field, that would keep all its other
	// methods in the program.
	chat func(context.Context, openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error)

	mu sync.Mutex
	// resume is the time before which no call may start.
	resume  time.Time
	reached bool
}

// New checks the address, and sends nothing.
func New(o Options) (*Client, error) {
	switch u, err := url.Parse(o.URL); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("give the root of the server's API, such as http://localhost:11434/v1")
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New("the address may hold no password and no query; give a key with --llm-key-env")
	}
	if o.Transport == nil {
		o.Transport = &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 1 << 10}
	}
	c := &Client{options: o, http: &http.Client{
		Transport: o.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	config := openai.DefaultConfig(o.Key)
	config.BaseURL, config.HTTPClient = strings.TrimSuffix(strings.TrimRight(o.URL, "/"), "/chat/completions"), sender{c}
	c.chat = openai.NewClientWithConfig(config).CreateChatCompletion
	return c, nil
}

// Close ends the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ask returns one of the question's choices, or [CannotTell], which is also what a
// model's refusal counts as.
func (c *Client) Ask(ctx context.Context, q Question, data []byte) (string, error) {
	request := openai.ChatCompletionRequest{
		Model: c.options.Model, Temperature: temperature,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: q.Instructions()}, {Role: openai.ChatMessageRoleUser, Content: string(data)},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: q.schema(), Strict: true},
		},
	}
	if openai.NewReasoningValidator().Validate(request) != nil {
		request.Temperature = 0 // OpenAI's reasoning models take none.
	}
	reply, err := c.complete(ctx, request)
	if err != nil {
		return "", err
	}
	if reply.Message.Refusal != "" || reply.FinishReason == openai.FinishReasonContentFilter {
		return CannotTell, nil
	}
	answer, ok := q.choice(reply.Message.Content)
	if !ok {
		return "", fmt.Errorf("%w: the reply %.80q is none of the choices", ErrNoAnswer, c.withoutKey(reply.Message.Content))
	}
	return answer, nil
}

// complete repeats a call for as long as its kind of failure is worth waiting for.
func (c *Client) complete(ctx context.Context, request openai.ChatCompletionRequest) (none openai.ChatCompletionChoice, err error) {
	delays, waited := backoff.NewExponentialBackOff(), time.Duration(0)
	for {
		if err := c.waitForTurn(ctx); err != nil {
			return none, err
		}
		call, cancel := context.WithTimeout(ctx, c.options.Patience)
		response, err := c.chat(call, request)
		late := call.Err() != nil
		cancel()
		switch {
		case err == nil && len(response.Choices) > 0:
			return response.Choices[0], nil
		case ctx.Err() != nil:
			return none, ctx.Err()
		case err == nil:
			return none, fmt.Errorf("%w: the reply has no choices", ErrNoAnswer)
		case late:
			return none, fmt.Errorf("%w in %s: lower --parallel, or raise --classify-timeout", ErrNoAnswer, c.options.Patience)
		}
		f := c.classify(err)
		delay := max(delays.NextBackOff(), c.paused())
		if waited += delay; waited > f.patience {
			return none, f.err
		}
		if f.limited && c.paused() <= 0 {
			c.pause(delays.InitialInterval)
		}
		if err := wait.For(ctx, delay); err != nil {
			return none, err
		}
	}
}

func (c *Client) waitForTurn(ctx context.Context) error {
	for pause := c.paused(); pause > 0; pause = c.paused() {
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *Client) paused() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Until(c.resume)
}

// pause holds back all calls, as a rate limit is the key's and not one call's.
func (c *Client) pause(length time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := time.Now().Add(length); until.After(c.resume) {
		c.resume = until
	}
}

// failure is a failed call, with how long to keep repeating it.
type failure struct {
	err      error
	patience time.Duration
	limited  bool
}

func (c *Client) classify(err error) failure {
	status, said, spent := 0, err.Error(), false
	if e, ok := errors.AsType[*openai.RequestError](err); ok {
		status, said = e.HTTPStatusCode, string(e.Body)
	} else if e, ok := errors.AsType[*openai.APIError](err); ok {
		status, said, spent = e.HTTPStatusCode, e.Message, e.Type == "insufficient_quota"
	}
	said = fmt.Sprintf("%.300s", strings.Join(strings.Fields(c.withoutKey(said)), " "))
	if status != 0 {
		said = fmt.Sprintf("status %d: %s", status, cmp.Or(said, http.StatusText(status)))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, unsent := errors.AsType[*url.Error](err)
	switch {
	case unsent && !c.reached:
		return failure{err: fmt.Errorf("%s; check that the server is running at --llm", said), patience: failingFor}
	case unsent, status == http.StatusRequestTimeout, status > http.StatusNotImplemented:
		return failure{err: errors.New(said), patience: downFor}
	case status == http.StatusTooManyRequests && !spent:
		return failure{err: fmt.Errorf("%s; its rate limit lasts over %s", said, limitedFor), patience: limitedFor, limited: true}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return failure{err: fmt.Errorf("%s; check the key that --llm-key-env names", said)}
	case status == http.StatusNotFound:
		return failure{err: fmt.Errorf("%s; check --llm-model, and that --llm ends as the server wants, such as in /v1", said)}
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		return failure{err: fmt.Errorf("%w: %s", ErrNoAnswer, said)}
	case status == 0, status == http.StatusInternalServerError: // llama.cpp may say so of an input that is too long.
		return failure{err: fmt.Errorf("%w: %s", ErrNoAnswer, said), patience: failingFor}
	}
	return failure{err: errors.New(said)}
}

func (c *Client) withoutKey(text string) string {
	if c.options.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, c.options.Key, "[key]")
}

// sender sees each reply before the library does, which drops the headers of an error.
type sender struct{ *Client }

func (s sender) Do(request *http.Request) (*http.Response, error) {
	response, err := s.http.Do(request)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.reached = true
	s.mu.Unlock()
	if response.StatusCode/100 == 3 {
		_ = response.Body.Close() // Nothing was read.
		return nil, &openai.APIError{HTTPStatusCode: response.StatusCode, Message: "it redirects; give the final address as --llm"}
	}
	if length, ok := fetch.RetryAfter(response.Header, time.Now()); ok && response.StatusCode >= http.StatusBadRequest {
		s.pause(length)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, largestReply)
	return response, nil
}
