package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// Files name one graph on disk. Nodes is empty where it has no table of fields.
type Files struct{ Name, Edges, Nodes string }

// Choose lists the graphs at some paths, or only those of the given names. Each
// path is an edge list, a folder that holds edges.csv and perhaps nodes.csv, or a
// folder of such folders. nodes, unless empty, is the table of the only graph.
func Choose(paths, names []string, nodes string) ([]Files, error) {
	var chosen []Files
	var there []string
	for _, path := range paths {
		found, err := find(path)
		if err != nil {
			return nil, err
		}
		for _, files := range found {
			if slices.Contains(there, files.Name) {
				return nil, badinput.Errorf("two graphs are named %q; run them one at a time, or rename one", files.Name)
			}
			if there = append(there, files.Name); len(names) == 0 || slices.Contains(names, files.Name) {
				chosen = append(chosen, files)
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(there, name) {
			return nil, badinput.Errorf("there is no graph %q among %q", name, there)
		}
	}
	if nodes != "" {
		if len(chosen) != 1 {
			return nil, badinput.Errorf("--nodes goes with one edge list, not %d; give each graph a folder with edges.csv and nodes.csv", len(chosen))
		}
		chosen[0].Nodes = nodes
	}
	return chosen, nil
}

func find(path string) ([]Files, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, &badinput.Error{Err: err}
	}
	if !info.IsDir() {
		name, _, _ := strings.Cut(info.Name(), ".")
		if name == "edges" {
			name = folderName(filepath.Dir(path))
		}
		return []Files{{Name: cmp.Or(name, info.Name()), Edges: path}}, nil
	}
	if files, found := inFolder(path); found {
		return []Files{files}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, &badinput.Error{Err: err}
	}
	var all []Files
	for _, entry := range entries {
		if files, found := inFolder(filepath.Join(path, entry.Name())); found {
			all = append(all, files)
		}
	}
	if all == nil {
		return nil, badinput.Errorf("neither %s nor a folder in it holds edges.csv; name an edge list itself, or give each graph a folder with edges.csv and nodes.csv", path)
	}
	return all, nil
}

func inFolder(folder string) (files Files, found bool) {
	existing := func(name string) string {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return ""
		}
		return filepath.Join(folder, name)
	}
	files = Files{folderName(folder), existing("edges.csv"), existing("nodes.csv")}
	return files, files.Edges != ""
}

func folderName(folder string) string {
	if whole, err := filepath.Abs(folder); err == nil {
		folder = whole
	}
	return filepath.Base(folder)
}

// Load reads a graph. label is a column of its nodes that holds 0 and 1 or true
// and false, or else COLUMN=VALUE. A node without a value is not labelled.
func (f Files) Load(label string, w Walls, note func(string)) (*Subject, error) {
	site, err := edgelist.Open(f.Edges, f.Nodes, edgelist.Plain)
	if err != nil {
		return nil, err
	}
	for _, text := range site.Notes() {
		note(text)
	}
	var marked []bool
	if f.Nodes != "" {
		if marked, err = f.mark(site, label); err != nil {
			return nil, err
		}
	}
	return NewSubject(f.Name, site.Graph(), marked, w)
}

func (f Files) mark(site *edgelist.Site, label string) ([]bool, error) {
	column, wanted, given := strings.Cut(label, "=")
	var columns []string
	for _, field := range site.Traits().Fields {
		columns = append(columns, field.Name)
	}
	at := slices.Index(columns, column)
	if at < 0 {
		at = slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, column) })
	}
	if at < 0 {
		return nil, badinput.Errorf("%s has no column %q; choose one of %q with --label", f.Nodes, column, columns)
	}
	marked := make([]bool, site.Accounts())
	for node := range marked {
		switch text := textvalue.Format(site.Fields(int32(node)).Get(columns[at])); {
		case given:
			marked[node] = strings.EqualFold(text, wanted)
		case text == "1" || text == "true":
			marked[node] = true
		case text != "0" && text != "false" && text != "":
			return nil, badinput.Errorf("the column %q of %s holds %.40q, not just 0 and 1; say which value counts with --label %s=VALUE", column, f.Nodes, text, column)
		}
	}
	if !slices.Contains(marked, true) {
		return nil, badinput.Errorf("no node of %s matches --label %s", f.Nodes, label)
	}
	return marked, nil
}
