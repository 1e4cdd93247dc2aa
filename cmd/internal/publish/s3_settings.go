package publish

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"
)

const amazonHost = "s3.amazonaws.com"

// endpoint is the S3 server: the address's own, else the environment's, else Amazon.
func (a address) endpoint() (*url.URL, error) {
	text := strings.TrimSpace(cmp.Or(a.options.Get(optionEndpoint),
		os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), amazonHost))
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.Trim(u.Path, "/") != "" {
		return nil, errors.New("the S3 endpoint must be https://HOST or http://HOST, with a port if needed and nothing after it")
	}
	return u, nil
}
