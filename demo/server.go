package demo

import (
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

//go:embed site.yaml
var siteTemplate string

// Server is a network that answers on loopback.
type Server struct {
	// URL is its base URL.
	URL   string
	start string
	http  *http.Server
}

// Serve answers on a port of this machine alone; 0 takes any that is free.
func (n *Network) Serve(port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL: "http://" + listener.Addr().String(), start: n.Start(),
		http: &http.Server{Handler: n.Handler(), ReadHeaderTimeout: time.Minute},
	}
	go func() { _ = s.http.Serve(listener) }() // ends with Close
	return s, nil
}

// Close stops the server.
func (s *Server) Close() error { return s.http.Close() }

// SiteFile describes the server to the json adapter.
func (s *Server) SiteFile() string {
	return strings.NewReplacer("BASE_URL", s.URL, "START", handlePrefix+s.start).Replace(siteTemplate)
}

// WriteSiteFile saves [Server.SiteFile]. It replaces only a file that it wrote.
func (s *Server) WriteSiteFile(path string) error {
	heading, _, _ := strings.Cut(siteTemplate, "\n")
	if old, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(string(old), heading) {
		return badinput.Errorf("%s exists and is not the demo's site file; name another file", path)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, s.SiteFile())
		return err
	})
}
