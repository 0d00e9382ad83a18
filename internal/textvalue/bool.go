package textvalue

import "strings"

// truthWords can mean nothing else. They include what spreadsheets write for
// TRUE and FALSE in their languages.
var truthWords = wordTable(
	"true yes wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz doğru истина істина αληθές αληθησ",
	"false no falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis yanlış yanliş ложь хибність ψευδές ψευδησ")

// answerWords may also be numbers, initials or the codes of languages.
var answerWords = wordTable(
	"1 1.0 1,0 t y j ja oui si sí sì sim tak evet да 是 はい",
	"0 0.0 0,0 f n nein nee nej non não nie hayır нет 否 いいえ")

func wordTable(yes, no string) map[string]bool {
	table := map[string]bool{}
	for word := range strings.FieldsSeq(yes) {
		table[word] = true
	}
	for word := range strings.FieldsSeq(no) {
		table[word] = false
	}
	return table
}

// Bool reads a word for true or false, in any case.
func Bool(text string) (value, ok bool) {
	value, ok = truthWords[strings.ToLower(text)]
	return value, ok
}

// Answer reads text that is known to answer a question with yes or no.
func Answer(text string) (value, ok bool) {
	if value, ok = Bool(text); !ok {
		value, ok = answerWords[strings.ToLower(text)]
	}
	return value, ok
}
