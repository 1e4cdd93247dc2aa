package sitemap

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
)

// Language maps a language tag, as pages and people write it, to the code that
// a sitemap takes: "pt_BR" to "pt", "CS" to "cs", "zh-Hant" to "zh-tw" and a
// bare "zh" to "zh-cn". It reports false for a tag that names no language.
func Language(tag string) (code string, ok bool) {
	tag = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(tag), "_", "-"))
	primary, rest, _ := strings.Cut(tag, "-")
	if current, renamed := languageAliases[primary]; renamed {
		primary = current
	}
	if !isLanguage(primary) {
		return "", false
	}
	base, _ := language.MustParse(primary).Base()
	switch code = base.String(); {
	case code == "zh":
		return chinese(rest), true
	case len(code) > len(primary): // CLDR's preference, such as fil for tl, is not ISO's
		return primary, true
	}
	return code, true
}

// languageAliases holds withdrawn codes, and the Chinese languages, which
// Google knows by script alone.
var languageAliases = map[string]string{
	"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro",
	"chi": "zh", "zho": "zh", "cmn": "zh",
}

// chinese picks the script from the subtags after "zh". A script comes before
// a region in a tag, and so wins.
func chinese(subtags string) string {
	for subtag := range strings.SplitSeq(subtags, "-") {
		switch subtag {
		case "hans", "chs":
			return "zh-cn"
		case "hant", "cht", "tw", "hk", "mo":
			return "zh-tw"
		}
	}
	return "zh-cn"
}

// isLanguage reports whether code is the lower-case ISO 639 code of a language.
func isLanguage(code string) bool {
	switch code {
	case "und", "mul", "mis", "zxx": // undetermined, multiple, uncoded, none
		return false
	}
	if strings.Trim(code, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	base, err := language.ParseBase(code)
	return err == nil && !base.IsPrivateUse()
}

// checkLanguage says why code may not stand in news:language, if it may not.
func checkLanguage(code string) error {
	if code == "zh-cn" || code == "zh-tw" || code != "zh" && isLanguage(code) {
		return nil
	}
	if code == "zh" {
		return fmt.Errorf(`%s names no script: write "zh-cn" (simplified) or "zh-tw" (traditional)`, quote(code))
	}
	if better, ok := Language(code); ok {
		return fmt.Errorf("%s is not a bare, lower-case ISO 639 code: write %q", quote(code), better)
	}
	return fmt.Errorf("%s is not an ISO 639 language code", quote(code))
}
