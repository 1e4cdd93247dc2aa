package fetch

import (
	"cmp"
	"net/http"
	"strings"
)

// maxValidatorBytes keeps a site from filling the state file. A longer one is ignored.
const maxValidatorBytes = 256

// Validators identify one version of a resource, for a conditional request.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// after returns the validators to keep once a request made with v has been answered.
func (v Validators) after(status int, header http.Header) Validators {
	usable := func(name string) string {
		if value := header.Get(name); len(value) <= maxValidatorBytes {
			return value
		}
		return ""
	}
	next := Validators{ETag: usable("ETag"), LastModified: usable("Last-Modified")}
	if status == http.StatusNotModified {
		return Validators{cmp.Or(next.ETag, v.ETag), cmp.Or(next.LastModified, v.LastModified)}
	}
	return next
}

func (v Validators) addTo(header http.Header) {
	if plain, ok := strings.CutSuffix(v.ETag, `-gzip"`); ok {
		// Apache adds the suffix when it compresses, and then fails to recognise its own tag.
		header.Set("If-None-Match", plain+`", `+v.ETag)
	} else if v.ETag != "" {
		header.Set("If-None-Match", v.ETag)
	}
	if v.LastModified != "" {
		header.Set("If-Modified-Since", v.LastModified)
	}
}
