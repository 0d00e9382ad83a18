package graphfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/table"
)

// maxDeclared bounds the nodes that a line may declare without listing them.
const maxDeclared = 100_000_000

// pajek reads a network, or the first one of a project with the partitions and
// vectors that precede the next.
type pajek struct {
	*network
	// size is the number of vertices, and firstMode how many are of the first of two kinds.
	size, firstMode int
	section         string
	vectors         []vector
	// position counts the numbers of a matrix.
	position int
}

// vector is a partition or a vector: a value for each vertex.
type vector struct {
	name   string
	values []string
}

func readPajek(n *network) error {
	text, err := n.Text()
	if err != nil {
		return err
	}
	n.serial = true
	p, lines := &pajek{network: n}, bufio.NewScanner(text)
	lines.Buffer(nil, table.MaxLine)
	for number := 1; lines.Scan(); number++ {
		for line := range bytes.SplitSeq(lines.Bytes(), []byte("\r")) {
			if err := p.readLine(splitWords(line)); errors.Is(err, errEnough) {
				n.note(onlyTheFirst)
				return p.addVectors()
			} else if err != nil {
				return n.ErrorAt(number, "%v", err)
			}
		}
	}
	return cmp.Or(lines.Err(), p.addVectors())
}

func (p *pajek) addVectors() (err error) {
	for _, v := range p.vectors {
		// One of another length belongs to another network.
		for row := 0; len(v.values) == p.size && row < p.size && err == nil; row++ {
			err = p.nodes.Set(row, v.name, v.values[row])
		}
	}
	return err
}

func splitWords(line []byte) (words []string) {
	for split := scanToken(false); ; {
		advance, word, _ := split(line, true)
		if word == nil {
			return words
		}
		words, line = append(words, string(word)), line[advance:]
	}
}

func (p *pajek) readLine(words []string) error {
	switch {
	case len(words) == 0 || strings.ContainsAny(words[0][:1], "%#/\x1a"):
		return nil
	case words[0][0] == '*':
		return p.openSection(strings.ToLower(words[0]), words[1:])
	}
	if len(words) > 1 && strings.HasSuffix(words[0], ":") { // the number of a relation
		words = words[1:]
	}
	switch p.section {
	case "*vertices":
		return p.readVertex(words)
	case "*arcs", "*edges":
		if len(words) < 2 {
			return errors.New("an edge needs two vertices")
		}
		return p.join(words[0], words[1:2])
	case "*arcslist", "*edgeslist":
		return p.join(words[0], words[1:])
	case "*partition", "*vector":
		last := &p.vectors[len(p.vectors)-1]
		last.values = append(last.values, words...)
	case "*matrix":
		for _, word := range words {
			if err := p.readEntry(word); err != nil {
				return err
			}
			p.position++
		}
	}
	return nil
}

func (p *pajek) openSection(name string, rest []string) error {
	p.position = 0
	counts := make([]int, 2)
	for i := range min(len(rest), 2) {
		counts[i], _ = strconv.Atoi(rest[i])
	}
	switch {
	case name == "*vertices" && slices.Contains([]string{"*partition", "*vector", "*cluster", "*permutation", "*hierarchy"}, p.section):
		return nil
	case (name == "*network" || name == "*vertices") && p.size > 0:
		return errEnough
	case name == "*vertices":
		if p.size, p.firstMode = counts[0], counts[1]; p.size < 1 || p.size > maxDeclared || p.firstMode < 0 || p.firstMode >= p.size {
			return fmt.Errorf("*Vertices needs their number, which is at most %d", maxDeclared)
		}
		for vertex := 1; vertex <= p.size; vertex++ {
			p.nodes.Row(strconv.Itoa(vertex))
		}
	case name == "*partition" || name == "*vector":
		p.vectors = append(p.vectors, vector{name: strings.NewReplacer(".clu", "", ".vec", "").Replace(strings.Join(rest, " "))})
	}
	p.section = name
	return nil
}

// vertex checks a vertex's number. In a list, a minus marks a negative link.
func (p *pajek) vertex(word string) (int, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(word, "-"))
	if err != nil || number < 1 || number > p.size {
		return 0, fmt.Errorf("%.40q is not one of the vertices 1 to %d", word, p.size)
	}
	return number, nil
}

// readVertex reads a number, a label, coordinates, a shape, and pairs of a name
// and a value. All but the number may be left out.
func (p *pajek) readVertex(words []string) error {
	number, err := p.vertex(words[0])
	if err != nil || len(words) < 2 {
		return err
	}
	attributes := []attribute{{"label", unquote(words[1])}}
	rest := words[2:]
	for len(rest) > 0 && (len(rest)%2 == 1 || strings.ContainsAny(rest[0][:1], "0123456789-.")) {
		rest = rest[1:]
	}
	for pair := range slices.Chunk(rest, 2) {
		if !strings.ContainsAny(pair[0][:1], "0123456789-.[") {
			attributes = append(attributes, attribute{unquote(pair[0]), unquote(pair[1])})
		}
	}
	return p.addNode(strconv.Itoa(number), attributes...)
}

func (p *pajek) join(source string, targets []string) error {
	from, err := p.vertex(source)
	if err != nil {
		return err
	}
	for _, target := range targets {
		to, err := p.vertex(target)
		if err != nil {
			return err
		}
		p.edges = append(p.edges, [2]int32{int32(from - 1), int32(to - 1)})
	}
	return nil
}

// readEntry takes the next entry of a matrix. With two kinds of vertex, it has
// rows for the first and columns for the second.
func (p *pajek) readEntry(word string) error {
	value, err := strconv.ParseFloat(word, 64)
	width := p.size - p.firstMode
	switch {
	case err != nil || width == 0 || p.position/width >= p.size || p.firstMode > 0 && p.position/width >= p.firstMode:
		return fmt.Errorf("%.40q does not fit the matrix of %d vertices", word, p.size)
	case value != 0:
		p.edges = append(p.edges, [2]int32{int32(p.position / width), int32(p.firstMode + p.position%width)})
	}
	return nil
}
