package jsonapi

import (
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Bearer is the usual header for a token.
const Bearer = "Authorization: Bearer {token}"

// Token is a site's token, which may be absent.
type Token struct {
	// Header is nil without a token.
	Header           http.Header
	variable, advice string
}

// ReadToken puts the value of an environment variable into a header such as
// [Bearer]. The advice tells a user where to get a token.
func ReadToken(o fetch.Options, variable, header, advice string) (Token, error) {
	token := Token{variable: variable, advice: advice}
	name, value, _ := strings.Cut(header, ":")
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || !strings.Contains(value, "{token}") {
		return token, badinput.Errorf("auth: give a header with a placeholder, such as %q, and name the token's variable with token_env", Bearer)
	}
	secret, err := o.Secret(variable)
	if secret != "" {
		token.Header = http.Header{}
		token.Header.Set(name, strings.ReplaceAll(strings.TrimSpace(value), "{token}", secret))
	}
	return token, err
}

// Refusal is the error for a reply that asks for a token, or for a better one.
func (t Token) Refusal(reply Reply) error {
	switch host := reply.URL.Host; {
	case t.Header != nil:
		return badinput.Errorf("%s refuses the token in $%s (%s); set it to a valid one%s", host, t.variable, reply.Message(), t.advice)
	case t.variable != "":
		return badinput.Errorf("%s needs a token (%s); set $%s to one%s", host, reply.Message(), t.variable, t.advice)
	default:
		return badinput.Errorf("%s needs a token (%s); name its variable with token_env in a site file%s", host, reply.Message(), t.advice)
	}
}
