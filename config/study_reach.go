package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TrustFlag lets a study file do what [Study.Reach] lists. No key or variable stands for it.
const TrustFlag = "trust-study"

// Gave reports whether a flag has its value from the study file.
func (s Study) Gave(flag string) bool { return len(s.values[flag]) > 0 }

// Reach words what a poll would do on the file's word alone, beyond reading a site:
// run a program, send a secret or data elsewhere, or use a file that is not the study's.
// settings are those of the run, the user's included.
func (s Study) Reach(settings Settings) (deeds []string) {
	add := func(does bool, format string, args ...any) {
		if does {
			deeds = append(deeds, fmt.Sprintf(format, args...))
		}
	}
	add(s.Gave("classifier") && settings.Classifier != "", "run the command %q", settings.Classifier)
	add(s.Gave("llm") && settings.LLM != "" && !onThisMachine(settings.LLM), "send accounts and their posts to %q", withoutSecrets(settings.LLM))
	add((s.Gave("llm") || s.Gave("llm-key-env")) && settings.LLMKeyEnv != "", "send $%s to %q", settings.LLMKeyEnv, withoutSecrets(settings.LLM))
	for _, key := range []string{"nats", "nats-creds", "nats-nkey", "nats-ca", "nats-cert", "nats-key"} {
		for _, value := range s.values[key] {
			add(true, "fetch through workers, with --%s %q", key, withoutLogin(value))
		}
	}
	for _, key := range []string{"frame", "labels", "panel"} {
		for _, path := range s.values[key] {
			add(isPath(key, path) && !s.holds(path), "ask the site about the ids in %q", path)
		}
	}
	for _, key := range []string{"rows", "sheet", "deposit"} {
		for _, path := range s.values[key] {
			add(isPath(key, path) && !s.holds(path), "write %q", path)
		}
	}
	return deeds
}

func onThisMachine(address string) bool {
	u, err := url.Parse(address)
	return err == nil && IsLoopback(u.Hostname())
}

// holds reports whether a path stays in the study's folder, also through links. Hidden
// files are not the study's, as that folder may be a home folder.
func (s Study) holds(path string) bool {
	folder, errFolder := filepath.Abs(filepath.Dir(s.path))
	whole, errPath := filepath.Abs(path)
	inside, errInside := filepath.Rel(folder, whole)
	// The path is judged as it is written too: after a link, ".." is another folder.
	steps := strings.Split(filepath.ToSlash(strings.TrimPrefix(path, filepath.Dir(s.path))), "/")
	if errors.Join(errFolder, errPath, errInside) != nil || slices.Contains(steps, "..") || strings.Contains("/"+filepath.ToSlash(inside), "/.") {
		return false
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(inside)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
