package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/config"
)

var (
	listed          = status{"Listed", good}
	listedWithError = status{"Listed, with an error", caution}
	listedWrongly   = status{"Wrongly listed", bad}
	merelyListed    = status{"In the sitemap", neutral}
	missing         = status{"Missing", bad}
	excused         = status{"Excused", neutral}
)

// FromAudit reports on the audit of a site with these secrets.
func FromAudit(result *audit.Result, secrets config.Secrets, opts Options) *Report {
	c := content{
		Options: opts, Kind: "Google News audit",
		Publication: result.Publication, Site: result.URL, Now: result.Now, Zone: result.Zone,
		Sitemaps: slices.Clone(result.Sitemaps), Requests: result.Requests,
		Verdict:     auditVerdict(result),
		Coverage:    auditCoverage(result.Coverage),
		Sections:    auditSections(result.Findings),
		Unseen:      slices.Clone(result.Unseen),
		UnseenTitle: "What could not be seen",
		TableTitle:  "All articles",
		Table:       auditTable(result),
	}
	if sawNothing(result) { // zeros and empty sections would pass for good news
		c.Verdict = verdict{status: status{"Failed", bad}, Headline: "The site could not be audited"}
		c.Coverage, c.Sections = coverage{}, nil
	}
	return finish(c, secrets)
}

func sawNothing(result *audit.Result) bool {
	return len(result.Unseen) > 0 && len(result.Files)+len(result.Articles)+len(result.Findings) == 0
}

func auditVerdict(result *audit.Result) verdict {
	errs, warnings := audit.Count(result.Findings, audit.Error), audit.Count(result.Findings, audit.Warning)
	v := verdict{status: status{"Action needed", bad}, Summary: auditSummary(result, errs, warnings)}
	switch cover := result.Coverage; {
	case slices.ContainsFunc(result.Findings, func(f audit.Finding) bool { return f.Code == audit.NoSitemap }):
		v.Headline = "No news sitemap was found"
	case cover.Missing > 0:
		v.Headline = english.Plural(cover.Missing, "fresh article is", "fresh articles are") + " missing from the news sitemap"
	case errs > 0:
		v.Headline = english.Plural(errs, "error needs", "errors need") + " fixing"
	case warnings > 0:
		v.status, v.Headline = status{"Room to improve", caution}, "No errors, but "+english.Plural(warnings, "warning deserves", "warnings deserve")+" a look"
	case len(result.Unseen) > 0:
		v.status, v.Headline = status{"Partly checked", neutral}, "No faults in what could be checked"
	default:
		v.status, v.Headline = status{"All clear", good}, "The news sitemap is in good order"
	}
	return v
}

func auditSummary(result *audit.Result, errs, warnings int) string {
	var sentences []string
	switch cover := result.Coverage; {
	case cover.Fresh == 0:
		sentences = append(sentences, "No article of the last 48 hours was found that Google News may list.")
	case len(result.Sitemaps) == 0:
		sentences = append(sentences, fmt.Sprintf("A news sitemap would now list %s from the last 48 hours.", english.Plural(cover.Fresh, "article", "articles")))
	default:
		sentences = append(sentences, fmt.Sprintf("The sitemap lists %s of the %s found from the last 48 hours.", number(cover.Listed), english.Plural(cover.Fresh, "article", "articles")))
	}
	var faults []string
	if errs > 0 {
		faults = append(faults, english.Plural(errs, "error", "errors"))
	}
	if warnings > 0 {
		faults = append(faults, english.Plural(warnings, "warning", "warnings"))
	}
	if faults != nil {
		sentences = append(sentences, "In all, the audit shows "+strings.Join(faults, " and ")+".")
	}
	if len(result.Unseen) > 0 {
		sentences = append(sentences, "Some things could not be seen, so this may not be the whole picture.")
	}
	return strings.Join(sentences, " ")
}

func auditCoverage(cover audit.Coverage) coverage {
	c := coverage{
		Meaning: "An article is fresh if it was first published in the last 48 hours and Google News may index it. Each one belongs in the news sitemap.",
		Shares:  []share{{listed, cover.Listed}, {missing, cover.Missing}},
	}
	if cover.Excused > 0 {
		c.Shares = append(c.Shares, share{excused, cover.Excused})
		c.Meaning += " An absence is excused if the article is under an hour old or listed at a wrong address, or if the sitemap could not be read whole."
	}
	return c
}

func auditSections(findings []audit.Finding) []section {
	byBasis := map[audit.Basis][]group{}
	for _, found := range audit.Groups(findings) {
		g := group{Rule: found.Rule, Cases: make([]instance, found.Count())}
		for i, f := range found.Findings {
			g.Cases[i] = instance{URL: f.URL, Message: f.Message, Evidence: f.Evidence, File: f.File, Line: f.Line}
		}
		byBasis[g.Basis] = append(byBasis[g.Basis], g)
	}
	return []section{
		{"Google’s requirements", "Where the site departs from what Google or the sitemap protocol demands.", byBasis[audit.Requirement]},
		{"Advice", "Google does not demand these, but they make the site easier to read rightly.", byBasis[audit.Advice]},
	}
}

func auditTable(result *audit.Result) []part {
	if len(result.Articles) == 0 {
		return nil
	}
	rows := make([]row, len(result.Articles))
	for i, article := range result.Articles {
		r := row{URL: article.URL, Title: article.Title, Language: article.Language, Published: article.Published}
		r.Status, r.Share = standing(article, result.Coverage)
		for _, code := range article.Codes {
			if code != audit.Missing { // the status says so
				r.Notes = append(r.Notes, audit.RuleOf(code).Title)
			}
		}
		rows[i] = r
	}
	return []part{{Rows: rows}}
}

// standing is an article's status, and the share of the coverage that counts it.
func standing(article audit.Article, cover audit.Coverage) (status, tone) {
	hasError := len(article.Codes) > 0 && audit.RuleOf(article.Codes[0]).Severity == audit.Error
	switch {
	case !article.Fresh && hasError:
		return listedWrongly, ""
	case !article.Fresh:
		return merelyListed, ""
	case article.InSitemap && hasError:
		return listedWithError, listed.Tone
	case article.InSitemap:
		return listed, listed.Tone
	case cover.Excused == 0 || slices.Contains(article.Codes, audit.Missing):
		return missing, missing.Tone
	}
	return excused, excused.Tone
}
