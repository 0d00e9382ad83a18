package adaptertest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// fault answers in place of a healthy server.
type fault func(w http.ResponseWriter, r *http.Request, healthy http.Handler)

func (s *suite) intercept(healthy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken := s.fault.Load(); broken != nil && r.URL.Path != "/robots.txt" {
			(*broken)(w, r, healthy)
			return
		}
		healthy.ServeHTTP(w, r)
	})
}

func replying(status int, body string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (s *suite) faults() map[string]fault {
	faults := map[string]fault{
		"500":   replying(http.StatusInternalServerError, "[]"),
		"429":   replying(http.StatusTooManyRequests, "[]"),
		"401":   replying(http.StatusUnauthorized, "{}"),
		"reset": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"stall": func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the client leave
			<-r.Context().Done()
		},
	}
	if s.Garbage {
		faults["403"] = replying(http.StatusForbidden, "")
		faults["error page"] = replying(http.StatusOK, "<html>Try again later</html>")
		faults["error object"] = replying(http.StatusOK, `{"message":"Try again later"}`)
		faults["half a body"] = func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			whole := httptest.NewRecorder()
			healthy.ServeHTTP(whole, r)
			_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		}
	}
	return faults
}

// checkFaults breaks the server under a profile and under a list's second
// page. Each read must end in an error once its context does.
func (s *suite) checkFaults(t *testing.T) {
	requests := []adapters.Request{s.request(adapters.KindProfile, Hub), s.laterPage(t)}
	want := s.read(t, requests[1])
	for name, broken := range s.faults() {
		s.fault.Store(&broken)
		for _, req := range requests {
			if page, err := s.readBriefly(t, req); err == nil {
				t.Errorf("%s: Read(%+v) = %+v, want an error", name, req, page)
			}
		}
	}
	s.fault.Store(nil)
	if got := s.read(t, requests[1]); !reflect.DeepEqual(got, want) {
		t.Error("the page differs after the faults")
	}
}

// readBriefly gives a fresh adapter a moment to read a page.
func (s *suite) readBriefly(t *testing.T, req adapters.Request) (adapters.Page, error) {
	site := s.Open(t, s.network, s.baseURL)
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Millisecond)
	defer cancel()
	return site.Read(ctx, req)
}
