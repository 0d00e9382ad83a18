package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/poll"
)

// This file names estimates, in plain words wherever the study has any.

const modelLabelled = "model-labelled"

// line is one estimate as a table shows it.
type line struct {
	Label, Value, Interval, EffectiveN string
	// Caveat says why the row is not to be taken as it stands, if it is not.
	Caveat string
	// Doubtful marks a row that cannot be trusted.
	Doubtful bool
	estimate poll.Interval
}

func plainLine(label string, kind poll.Kind, in poll.Interval) line {
	return scaleOf(kind, in).line(label, in)
}

func (s scale) line(label string, in poll.Interval) line {
	return line{Label: label, Value: s.number(in.Value), Interval: s.interval(in), estimate: in}
}

func lineOf(r *poll.Result, row poll.Row) line {
	l := plainLine(label(r, row), row.Kind, row.Interval)
	if row.EffectiveN.Known() && row.EffectiveN > 0 {
		l.EffectiveN = whole(row.EffectiveN)
	}
	switch l.Doubtful = row.Thin || row.Verdict == poll.Unreliable; {
	case row.Thin:
		l.Caveat = "too thin to trust"
	case l.Doubtful:
		l.Caveat = "unreliable"
	case row.Whole != nil && row.Verdict == poll.Partial && row.Group == "":
		l.Caveat = "whole " + polled(r) + ": " + percent(row.Whole.Low) + " to " + percent(row.Whole.High)
	}
	if row.ModelLabelled {
		l.markModelLabelled()
	}
	return l
}

func (l *line) markModelLabelled() {
	l.Caveat = strings.TrimSuffix(modelLabelled+", "+l.Caveat, ", ")
}

// differenceLine gives a difference of shares in percentage points.
func differenceLine(label string, kind poll.Kind, in poll.Interval, verdict poll.Verdict) line {
	s := scaleOf(kind, in)
	s.unit = ""
	l := s.line(label, in)
	if isShare(kind) && in.Value.Known() {
		l.Value += " points"
	}
	if l.Doubtful = verdict == poll.Unreliable; l.Doubtful {
		l.Caveat = "unreliable"
	}
	return l
}

func isShare(kind poll.Kind) bool { return kind == poll.KindFraction || kind == poll.KindTop }

func label(r *poll.Result, row poll.Row) string {
	name := nameOf(r, row.Kind, row.Expr)
	switch {
	case row.Kind == poll.KindQuantile:
		return cmp.Or(name, row.Expr) + ", " + level(row.Q)
	case name != "":
		return name
	case row.Kind == poll.KindFraction, row.Kind == poll.KindTop:
		return row.Expr
	case row.Kind == poll.KindMean:
		return "mean of " + row.Expr
	case row.Kind == poll.KindAvgDegree:
		return "average degree"
	case row.Where != "" && row.Group == "":
		return "size where " + inWords(r, row.Where)
	}
	return "size (" + counted(r, row.Per) + ")"
}

// nameOf is the name that the study gives a question, or else what a model was asked
// for it. It is empty if there is neither.
func nameOf(r *poll.Result, kind poll.Kind, expr string) string {
	for _, row := range r.Estimates {
		if row.Kind == kind && row.Expr == expr && row.Name != "" {
			return row.Name
		}
	}
	question, answer := askedOf(r, expr)
	if question != "" && answer != "" {
		return question + " — " + answer
	}
	return question
}

// askedOf finds the question whose field an expression is, or compares with one answer.
func askedOf(r *poll.Result, expr string) (question, answer string) {
	field, quoted, compares := strings.Cut(expr, "==")
	if text, err := strconv.Unquote(strings.TrimSpace(quoted)); err == nil {
		answer = text
	} else if compares {
		return "", ""
	}
	for _, p := range cmp.Or(r.Classifier, &poll.Classified{}).Prompts {
		if p.Name == strings.TrimSpace(field) {
			if len(p.Choices) == 0 {
				answer = "yes"
			}
			return p.Question, answer
		}
	}
	return "", ""
}

// denominator says whom a share or a mean is about.
func denominator(r *poll.Result, row poll.Row) string {
	who := counted(r, row.Per)
	if row.Answers != nil && row.Missing > 0 {
		who += " with an answer"
	}
	if row.Where != "" {
		who += " where " + inWords(r, row.Where)
	}
	return who
}

// inWords words a condition, if it is a model's answer.
func inWords(r *poll.Result, condition string) string {
	if question, answer := askedOf(r, condition); answer != "" {
		return "“" + question + "” is answered “" + answer + "”"
	}
	return condition
}

// fieldInWords quotes the question that a model answers into a field, if one does.
func fieldInWords(r *poll.Result, field string) string {
	if question, _ := askedOf(r, field); question != "" && !strings.Contains(field, "==") {
		return "“" + question + "”"
	}
	return field
}

var periodOf = regexp.MustCompile(`^(?:(year|month|week|day)\(([\w.]+)\)|([\w.]+)\.(Year)\(\))$`)

// groupingInWords says "month" for month(date), and "year created" for created.Year().
func groupingInWords(r *poll.Result) string {
	if m := periodOf.FindStringSubmatch(r.By); m != nil {
		return strings.TrimSuffix(strings.ToLower(m[1]+m[4])+" "+m[2]+m[3], " date")
	}
	return fieldInWords(r, r.By)
}

func level(q float64) string {
	if q == 0.5 {
		return "median"
	}
	return sprintf("%.0fth percentile", 100*q)
}

// unit names the members of the site, in the plural.
func unit(r *poll.Result) string { return cmp.Or(r.Unit, "accounts") }

// counted names what a question counts, in the plural.
func counted(r *poll.Result, per poll.Per) string {
	if per == "" || per == poll.PerAccount {
		return unit(r)
	}
	return string(per) + "s"
}
