package realserver

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// GiteaForum starts a Gitea in which each of the network's threads is an issue of
// user0/talk, written through the API as its users. The token is the hub's, an admin.
func GiteaForum(t *testing.T, n *adaptertest.Network) (baseURL, token string) {
	t.Helper()
	baseURL, token = startGitea(t, giteaRows(n)+"UPDATE user SET is_admin = 1 WHERE name = 'user0';\n", "all")
	send := func(author int, path string, fields map[string]string) {
		body, _ := json.Marshal(fields)
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, baseURL+"/api/v1"+path, strings.NewReader(string(body)))
		request.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}, "Sudo": {adaptertest.Handle(author)}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusCreated {
			t.Fatalf("POST %s: %s %s", path, response.Status, answer)
		}
	}
	send(adaptertest.Hub, "/user/repos", map[string]string{"name": "talk"})
	for _, m := range n.Messages() {
		if m.Reply {
			send(m.Author, fmt.Sprintf("/repos/user0/talk/issues/%d/comments", m.Thread), map[string]string{"body": m.Text})
		} else {
			send(m.Author, "/repos/user0/talk/issues", map[string]string{"title": m.Text})
		}
	}
	return baseURL, token
}
