package extract

import "fmt"

// LimitError reports a page that is past a stated limit.
type LimitError struct {
	What  string
	Limit int
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the page has more than %d %s", e.Limit, e.What)
}
