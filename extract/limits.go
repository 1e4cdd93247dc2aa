package extract

import (
	"fmt"

	"github.com/newsmap/newsmap/extract/internal/dom"
	"github.com/newsmap/newsmap/extract/internal/jsonld"
)

// The limits of a page, besides MaxLinks. Each is far above what real pages hold.
const (
	// MaxDepth is how deeply elements may nest.
	MaxDepth = dom.MaxDepth
	// MaxNodes is the most elements, texts and attributes, not counting those that no rule reads.
	MaxNodes = dom.MaxNodes
	// MaxJSONLDValues is the most objects and values in all JSON-LD blocks together.
	MaxJSONLDValues = jsonld.MaxValues
	// MaxDates is the most dates outside the running text.
	MaxDates = 50_000
)

// LimitError reports a page that is past a stated limit.
type LimitError struct {
	What  string
	Limit int
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the page has more than %d %s", e.Limit, e.What)
}
