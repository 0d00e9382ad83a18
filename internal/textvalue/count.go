package textvalue

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	// firstNumber has a sign, digits, a blank and the word that follows them.
	firstNumber = regexp.MustCompile(`(?:(?:^|\s)(-))?(\.?\d+(?:[.,']\d+| \d{3}\b)*(?:[eE][-+]?\d+)?)( ?)([\pL\pM]*)(\d?)`)
	// scales gives the power of ten of the words that shorten a count.
	scales = scaleTable(map[int]string{
		3: "k thousand thousands tsd tausend tys tis tn rb ribu bin тыс тис хил χιλ nghìn ألف آلاف هزار हज़ार 千 천 พัน",
		4: "万 萬 만 หมื่น",
		5: "lakh lakhs लाख แสน",
		6: "m mn mln mio mi million millions millionen millón millones milhão milhões milione milioni miljoen milyon jt juta млн εκ tr triệu مليون میلیون ล้าน",
		7: "cr crore crores करोड़",
		8: "億 亿 억",
		9: "b bn billion mrd mld md milliard milliards milliarde milliarden млрд مليار",
	})
	// otherScale is a word that scales a count by an amount that depends on the
	// language, as mil does, or that is made of several.
	otherScale    = regexp.MustCompile(`^(t|n|mil|mil[^ek].*|bil[ilhjó].*|trill.*|тысяч.*|милли.*)$|^[十百兆십백조]|^[千万萬천][万萬億亿만억]`)
	unspacedScale = regexp.MustCompile(`^([\p{Han}\p{Hangul}]|พัน|หมื่น|แสน|ล้าน)`)
)

func scaleTable(byPower map[int]string) map[string]int {
	table := map[string]int{}
	for power, words := range byPower {
		for word := range strings.FieldsSeq(words) {
			table[word] = power
		}
	}
	return table
}

// Count reads the first number in a text as web pages show it: "Posts: 1,234",
// "12 K", "1.2 million" or "3.4万". One whose scale is in doubt is not read.
func Count(text string, mark Mark) (float64, bool) {
	parts := firstNumber.FindStringSubmatch(typography.Replace(width.Fold.String(text)))
	if parts == nil {
		return 0, false
	}
	digits, spaced, word, runsOn := parts[1]+parts[2], parts[3] != "", parts[4], parts[5] != ""
	number, ok := Number(digits, mark)
	power, scaled := scaleOf(strings.ToLower(word))
	switch {
	case otherScale.MatchString(strings.ToLower(word)) && (!scaled || power < 6):
		return 0, false
	case !ok || !scaled:
		return number, ok
	// 1万2千 goes on, "5 m" may be metres, and Turkish writes "1,2 B" for 1,200.
	case runsOn, spaced && word == "m", strings.EqualFold(word, "b") && (spaced || mark == Comma || strings.Contains(digits, ",")):
		return 0, false
	}
	// Multiplying would make 1.1k into 1100.0000000000002.
	number, err := strconv.ParseFloat(fmt.Sprintf("%se%d", strconv.FormatFloat(number, 'f', -1, 64), power), 64)
	return number, err == nil
}

// scaleOf also finds a scale that begins a word in a script without blanks.
func scaleOf(word string) (power int, ok bool) {
	if first := unspacedScale.FindString(word); first != "" {
		word = first
	}
	power, ok = scales[word]
	return power, ok
}
