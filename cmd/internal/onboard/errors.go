package onboard

import (
	"errors"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/crawl"
)

// UndatedError is an unreadable site whose articles may only need a date selector.
type UndatedError struct {
	error
	// Example is one of the articles.
	Example string
}

func (e *UndatedError) Unwrap() error { return e.error }

// BudgetError reports a study that was over before it had read an article.
type BudgetError struct{ Requests int }

func (e *BudgetError) Error() string {
	return "the study used up its budget before it had read an article, after " + terminal.Plural(e.Requests, "request")
}

// unreadable is why a sample without a usable article is not merely that of a quiet site, or nil.
// A crawl that was cut short passes no judgement itself, as it expects a next run.
func (s *sample) unreadable() error {
	if s.incomplete == nil || len(s.articles()) > 0 {
		return nil
	}
	faulty := s.faulty()
	if reasons := s.countBy(faulty, reasonOf); len(reasons) > 0 {
		example := s.where(func(page crawl.Page) bool { return reasonOf(page) == reasons[0].Value })[0]
		return &crawl.UnreadableError{URL: s.home.String(), Verdict: example.Verdict, Articles: len(faulty)}
	}
	return s.incomplete
}

func reasonOf(page crawl.Page) string { return string(page.Reason) }

// explain marks the errors for which a study has advice of its own.
func (s *sample) explain(err error) error {
	if isOverBudget(err) {
		return &BudgetError{Requests: s.requests}
	}
	unreadable, ok := errors.AsType[*crawl.UnreadableError](err)
	undated := s.where(func(page crawl.Page) bool { return page.Reason == crawl.Undated })
	if ok && unreadable.Verdict.Reason == crawl.Undated && len(undated) > 0 {
		return &UndatedError{err, s.redact(undated[0].URL)}
	}
	return err
}
