// Package standin shows a model network through the APIs of the services that
// have presets, for tests that cannot run the services themselves.
package standin

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Token is the one token that the stand-ins accept.
const Token = "stand-in-token"

func accepted(auth string) bool { return auth == "Bearer "+Token || auth == "token "+Token }

type object = map[string]any

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has left
}

// webPage serves one page of HTML.
func webPage(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, text)
	}
}

// number reads a positive query parameter.
func number(r *http.Request, name string, fallback int) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return cmp.Or(max(n, 0), fallback)
}

// window cuts a page from a list, and says whether more follows.
func window[T any](list []T, offset, limit int) (page []T, more bool) {
	offset = min(offset, len(list))
	end := min(offset+limit, len(list))
	return list[offset:end], end < len(list)
}

// each renders the items of a list.
func each[T any](list []T, render func(T) object) []object {
	objects := make([]object, len(list))
	for k, item := range list {
		objects[k] = render(item)
	}
	return objects
}

// addLink points to the same request with one parameter changed.
func addLink(w http.ResponseWriter, r *http.Request, rel, name string, value int) {
	query := r.URL.Query()
	query.Set(name, strconv.Itoa(value))
	link := "<http://" + r.Host + r.URL.Path + "?" + query.Encode() + `>; rel="` + rel + `"`
	w.Header().Set("Link", strings.TrimPrefix(w.Header().Get("Link")+", "+link, ", "))
}
