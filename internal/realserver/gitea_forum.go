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

// writtenByAPI is how many posts go through Gitea's API, which takes some 50 ms for each.
const writtenByAPI = 60

// GiteaForum starts a Gitea in which each of the network's threads is an issue of
// user0/talk. The first posts are written through the API as its users, and the rest
// into the database in the same form. The token is the hub's, an admin.
func GiteaForum(t *testing.T, n *adaptertest.Network) (baseURL, token string) {
	t.Helper()
	baseURL, token, execute := startGitea(t, giteaRows(n)+"UPDATE user SET is_admin = 1 WHERE name = 'user0';\n", "all")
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
	messages := n.Messages()
	first := min(writtenByAPI, len(messages))
	for _, m := range messages[:first] {
		if m.Reply {
			send(m.Author, fmt.Sprintf("/repos/user0/talk/issues/%d/comments", m.Thread), map[string]string{"body": m.Text})
		} else {
			send(m.Author, "/repos/user0/talk/issues", map[string]string{"title": m.Text})
		}
	}
	execute(giteaPosts(messages[first:]))
	return baseURL, token
}

// giteaPosts gives the rows that Gitea writes for each post: an issue or a comment, and an
// action in its author's feed. In the only repository, an issue's id is its number.
func giteaPosts(messages []adaptertest.Message) string {
	const createIssue, commentIssue = 6, 10
	var sql strings.Builder
	sql.WriteString("BEGIN IMMEDIATE;\n")
	for _, m := range messages {
		author, text, date := m.Author+2, strings.ReplaceAll(m.Text, "'", "''"), m.Date.Unix()
		action, comment := createIssue, "0"
		if m.Reply {
			action, comment = commentIssue, "last_insert_rowid()"
			fmt.Fprintf(&sql, "INSERT INTO comment (type, poster_id, issue_id, content, created_unix, updated_unix) VALUES (0, %d, %d, '%s', %d, %[4]d);\n", author, m.Thread, text, date)
		} else {
			fmt.Fprintf(&sql, "INSERT INTO issue (id, repo_id, `index`, poster_id, name, is_closed, is_pull, created_unix, updated_unix) VALUES (%d, 1, %[1]d, %d, '%s', 0, 0, %d, %[4]d);\n", m.Thread, author, text, date)
		}
		fmt.Fprintf(&sql, "INSERT INTO action (user_id, act_user_id, op_type, repo_id, comment_id, content, created_unix) VALUES (%d, %[1]d, %d, 1, %s, '%d|%s', %d);\n", author, action, comment, m.Thread, text, date)
	}
	return sql.String() + "COMMIT;\n"
}
