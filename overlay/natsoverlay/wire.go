package natsoverlay

import (
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/overlay"
)

// DefaultName is the overlay that the empty name stands for.
const DefaultName = "default"

// MaxID is the length in bytes of the longest id, which must fit a subject.
const MaxID = 1000

// subjects is the prefix of all subjects of one overlay.
type subjects string

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func subjectsOf(name string) (subjects, error) {
	if name == "" {
		name = DefaultName
	}
	if !validName.MatchString(name) {
		return "", badinput.Errorf("an overlay's name has up to 64 letters, digits, - and _, which %q has not", name)
	}
	return subjects("crawlsample.overlay." + name + "."), nil
}

func checkIDs(ids ...string) error {
	for _, id := range ids {
		if id == "" || len(id) > MaxID {
			return badinput.Errorf("the id %.40q has %d bytes, but an overlay's ids have 1 to %d", id, len(id), MaxID)
		}
	}
	return nil
}

// Ids are encoded, since a dot, a blank or a star would change a subject.
func encodeID(id string) string { return base64.RawURLEncoding.EncodeToString([]byte(id)) }

func lastID(subject string) string {
	id, _ := base64.RawURLEncoding.DecodeString(subject[strings.LastIndexByte(subject, '.')+1:]) // a bad one names no node
	return string(id)
}

func (s subjects) node(id string) string { return string(s) + "node." + encodeID(id) }
func (s subjects) status() string        { return string(s) + "status" }

// gone, with an id appended, is where a host hears that a neighbor is gone.
func (s subjects) gone(host uint64) string {
	return string(s) + "gone." + strconv.FormatUint(host, 36) + "."
}

func (s subjects) samples(sampler uint64) string {
	return string(s) + "sample." + strconv.FormatUint(sampler, 36)
}

// The first byte of what a node is sent.
const (
	tagMessage = 'm'
	tagWalk    = 'w'
	tagProbe   = '?'
	tagPing    = 'p'
	tagLeave   = 'l'
)

// pack lays out a tag, some numbers as varints, and a text.
func pack(buf []byte, tag byte, text string, numbers ...uint64) []byte {
	buf = append(buf[:0], tag)
	for _, number := range numbers {
		buf = protowire.AppendVarint(buf, number)
	}
	return append(buf, text...)
}

func unpack(data []byte, numbers []uint64) (text string, ok bool) {
	data = data[min(1, len(data)):]
	for i := range numbers {
		number, n := protowire.ConsumeVarint(data)
		if n < 0 {
			return "", false
		}
		numbers[i], data = number, data[n:]
	}
	return string(data), len(data) <= MaxID
}

// messageNumbers end in the sender's levels, which are 0 if it has none.
type messageNumbers [firstLevel + len(overlay.Levels{})]uint64

const firstLevel = 6

func packMessage(buf []byte, m overlay.Message) []byte {
	n := messageNumbers{uint64(m.Kind), m.Life, m.Echo, uint64(m.Seq), uint64(m.Degree), protowire.EncodeZigZag(int64(m.Quanta))}
	if m.Levels != nil {
		for i, level := range m.Levels {
			n[firstLevel+i] = math.Float64bits(level)
		}
	}
	return pack(buf, tagMessage, m.From, n[:]...)
}

func unpackMessage(data []byte, to string) (overlay.Message, bool) {
	var n messageNumbers
	from, ok := unpack(data, n[:])
	var levels *overlay.Levels
	if n[firstLevel] != 0 {
		levels = new(overlay.Levels)
		for i := range levels {
			levels[i] = math.Float64frombits(n[firstLevel+i])
		}
	}
	return overlay.Message{
		From: from, To: to, Kind: overlay.Kind(n[0]), Life: n[1], Echo: n[2],
		Seq: uint32(n[3]), Degree: int32(n[4]), Quanta: int32(protowire.DecodeZigZag(n[5])), Levels: levels,
	}, ok && from != ""
}

// parcel is a walk with its return address. Once it has ended, From is the sample.
type parcel struct {
	overlay.Walk
	sampler, number uint64
}

func (p parcel) pack(buf []byte) []byte {
	return pack(buf, tagWalk, p.From, uint64(p.Chain), uint64(p.TTL), uint64(p.Hops), p.Seed, p.sampler, p.number)
}

func unpackParcel(data []byte) (parcel, bool) {
	var n [6]uint64
	from, ok := unpack(data, n[:])
	walk := overlay.Walk{Chain: overlay.Chain(n[0]), TTL: int(n[1]), Hops: int(n[2]), Seed: n[3], From: from}
	return parcel{walk, n[4], n[5]}, ok && n[1] <= overlay.MaxTTL
}
