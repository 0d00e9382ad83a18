package jsonapi

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/valyala/fastjson"
	"golang.org/x/net/html"

	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// Text gives a string, or a number or bool as it was written. It is empty for
// anything else, nil included.
func Text(v *fastjson.Value) string {
	text, _ := scalar(v)
	return text
}

func scalar(v *fastjson.Value) (text string, ok bool) {
	if v == nil {
		return "", false
	}
	switch v.Type() {
	case fastjson.TypeString:
		if text = string(v.GetStringBytes()); !utf8.ValidString(text) { // which is much the quicker
			text = strings.ToValidUTF8(text, "\uFFFD")
		}
		return text, true
	case fastjson.TypeNumber, fastjson.TypeTrue, fastjson.TypeFalse:
		var scratch [24]byte
		return string(v.MarshalTo(scratch[:0])), true
	}
	return "", false
}

func toNumber(v *fastjson.Value) (float64, bool) {
	if v == nil {
		return 0, false
	}
	if v.Type() == fastjson.TypeString {
		return textvalue.Number(string(v.GetStringBytes()), textvalue.Plain)
	}
	number, err := v.Float64()
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// toCount gives -1 for what is no length.
func toCount(v *fastjson.Value) int {
	if number, ok := toNumber(v); ok && number >= 0 {
		return int(min(number, math.MaxInt32))
	}
	return -1
}

func truthy(v *fastjson.Value) bool {
	if text, ok := scalar(v); ok {
		if yes, isWord := textvalue.Bool(text); isWord {
			return yes
		}
		number, isNumber := toNumber(v)
		return text != "" && (!isNumber || number != 0)
	}
	return len(children(v)) > 0
}

// toTime reads a date, or Unix time in seconds or milliseconds.
func toTime(v *fastjson.Value) (time.Time, bool) {
	if date, ok := textvalue.Date(Text(v), textvalue.UnknownOrder); ok {
		return date, !date.IsZero() // servers in Go write the year 1 for no date
	}
	const latestSecond = 1e11 // the year 5138, or 1973 in milliseconds
	number, ok := toNumber(v)
	if math.Abs(number) < latestSecond {
		number *= 1000
	}
	return time.UnixMilli(int64(number)).UTC(), ok && math.Abs(number) < 1000*latestSecond
}

// htmlText drops tags and adds no spaces, so that #<span>tag</span> stays one word.
func htmlText(markup string) string {
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for code := false; ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return strings.TrimSpace(text.String())
		case html.TextToken:
			if !code {
				text.Write(tokens.Text())
			}
		default:
			name, _ := tokens.TagName()
			switch string(name) {
			case "br", "p", "div", "li", "blockquote", "pre", "tr", "h1", "h2", "h3", "h4", "h5", "h6":
				text.WriteByte('\n')
			case "script", "style":
				code = kind != html.EndTagToken
			}
		}
	}
}
