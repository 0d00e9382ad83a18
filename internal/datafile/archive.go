package datafile

import (
	"archive/zip"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Role tells which of an archive's files or a workbook's sheets is wanted.
type Role struct{ name *regexp.Regexp }

// The roles of a file.
var (
	Edges = Role{regexp.MustCompile(`(?i)edge|link|^out\.|\.(graphml|gexf|gml|net|paj|mtx|adjlist)$`)}
	Table = Role{regexp.MustCompile(`(?i)node|vertices|label|^ids`)}
)

// notData matches what archives hold beside their data.
var notData = regexp.MustCompile(`(?i)(^|/)(\.[^./]|__MACOSX/|read.?me|licen[cs]e|citing)|(/|\.(md|pdf|html?|docx?|bib|png|jpg|svg))$`)

// Zip opens the content as an archive. It is nil if the content is none.
func (f *File) Zip() (*zip.Reader, error) {
	if !strings.HasPrefix(f.Start, "PK\x03\x04") {
		return nil, nil
	}
	whole, err := f.Whole()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if errors.Is(err, zip.ErrFormat) { // Its list of files is at the end.
		err = io.ErrUnexpectedEOF
	}
	return archive, err
}

// enterArchive moves on to the wanted file of an archive. A workbook stays whole.
func (f *File) enterArchive() (entered bool, err error) {
	archive, err := f.Zip()
	if err != nil {
		return false, err
	}
	if archive == nil {
		if f.inner != "" {
			err = badinput.Errorf("%s is neither a folder, an archive nor a workbook, so it holds no %s", f.Path, f.inner)
		}
		return false, err
	}
	members := map[string]*zip.File{}
	for _, member := range archive.File {
		switch {
		case member.Name == "[Content_Types].xml":
			return false, nil
		case member.Name == "mimetype":
			return false, badinput.Errorf("%s is an OpenDocument file; save it as .xlsx or CSV", f.Path)
		case member.Name == f.inner || !notData.MatchString(member.Name):
			members[member.Name] = member
		}
	}
	if f.name, err = f.Choose(slices.Sorted(maps.Keys(members))); err != nil {
		return false, err
	}
	member := members[f.name]
	f.whole, f.stream = nil, func() (io.Reader, error) { return member.Open() }
	return true, nil
}

// Choose picks one of the parts of an archive or a workbook: the one that the
// path names, the only one, or the only one whose name suits the role.
func (f *File) Choose(parts []string) (string, error) {
	if len(parts) == 0 {
		return "", badinput.Errorf("%s holds no data", f.Path)
	}
	suited := slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		if f.inner != "" {
			return !strings.HasPrefix(f.inner+"/", part+"/")
		}
		return len(parts) > 1 && !f.role.name.MatchString(path.Base(part))
	})
	if len(suited) != 1 {
		return "", badinput.Errorf("%s holds %.400s; name the one to read, as in %q", f.Path, strings.Join(parts, ", "), f.Path+"/"+append(suited, parts...)[0])
	}
	f.Path, f.Chosen = f.Path+"/"+suited[0], f.Chosen || len(parts) > 1
	f.inner = strings.TrimPrefix(strings.TrimPrefix(f.inner, suited[0]), "/")
	return suited[0], nil
}
