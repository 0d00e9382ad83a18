package realserver

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

const giteaSettings = `RUN_USER = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %s
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[log]
LEVEL = Error
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
`

// Gitea starts a Gitea that shows the network, without its posts. It returns
// the base URL and a token with the given scopes for the hub, who is no admin.
// Hidden accounts are private, and those that opted out are limited.
func Gitea(t *testing.T, n *adaptertest.Network, scopes string) (baseURL, token string) {
	t.Helper()
	baseURL, token, _ = startGitea(t, giteaRows(n), scopes)
	return baseURL, token
}

// startGitea also returns a function that runs SQL on the server's database.
func startGitea(t *testing.T, rows, scopes string) (baseURL, token string, execute func(sql string)) {
	t.Helper()
	sqlite := installed(t, "install-gitea", "gitea/bin/sqlite3")
	w := newWorkspace(t)
	owner := "nobody"
	if current, err := user.Current(); err == nil && os.Geteuid() != 0 {
		owner = current.Username
	}
	w.env = append(w.env, "USER="+owner, "GITEA_WORK_DIR="+w.dir)
	address, port := w.freeAddress()
	database := filepath.Join(w.dir, "gitea.db")
	settings := w.write("app.ini", fmt.Sprintf(giteaSettings, owner, port, database))
	gitea := filepath.Join(filepath.Dir(sqlite), "gitea")
	w.run("", gitea, "-c", settings, "migrate")
	execute = func(sql string) { w.run(sql, sqlite, "-bail", "-cmd", ".timeout 10000", database) }
	execute(rows)
	token = w.run("", gitea, "-c", settings, "admin", "user", "generate-access-token", "-u", adaptertest.Handle(adaptertest.Hub), "--scopes", scopes, "--raw")
	w.start(address, gitea, "-c", settings, "web")
	return "http://" + address, token, execute
}

func giteaRows(n *adaptertest.Network) string {
	visibility := map[adaptertest.State]int{adaptertest.OptedOut: 1, adaptertest.Hidden: 2}
	var sql strings.Builder
	sql.WriteString("BEGIN;\n")
	for _, i := range n.Without(n.All(), adaptertest.Deleted) {
		account, name := &n.Accounts[i], adaptertest.Handle(i)
		// An avatar of its own spares Gitea from drawing one for each user.
		fmt.Fprintf(&sql, "INSERT INTO user (id, lower_name, name, email, passwd, avatar, avatar_email, use_custom_avatar, type, is_active, "+
			"max_repo_creation, created_unix, description, visibility, num_followers, num_following) "+
			"VALUES (%d, '%s', '%[2]s', '%s', '', 'a', '', 1, 0, 1, -1, %d, '%s', %d, %d, %d);\n",
			i+2, name, adaptertest.Email, account.Created.Unix(), strings.ReplaceAll(account.Bio, "'", "''"),
			visibility[account.State], len(account.Followers)+account.Phantoms, len(account.Following))
		for _, other := range account.Following {
			fmt.Fprintf(&sql, "INSERT INTO follow (user_id, follow_id, created_unix) VALUES (%d, %d, 0);\n", i+2, other+2)
		}
	}
	return sql.String() + "COMMIT;\n"
}
