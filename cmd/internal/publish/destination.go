package publish

import (
	"net/url"
	"path"
)

// Destination identifies the place where the main file lands, or is empty if
// Check refuses target. It holds no password or key. It does hold the login
// name, because hosts give each login a tree of its own under the same paths.
func Destination(target *url.URL, mainName string) string {
	a, err := parseAddress(target)
	if err != nil {
		return ""
	}
	return a.destination(mainName)
}

func (a address) destination(name string) string {
	if a.scheme == "s3" {
		place := "s3://" + a.host + "/" + a.keyPrefix() + name
		if endpoint, err := a.endpoint(); err == nil && endpoint.Host != amazonHost {
			place += " at " + endpoint.Host
		}
		return place
	}
	place := url.URL{Scheme: a.scheme, User: url.User(a.user), Host: a.hostPort(), Path: path.Join(a.folder, name)}
	if a.scheme == "ftps" {
		place.Scheme = "ftp" // the same files, with TLS or without
	}
	if !path.IsAbs(place.Path) {
		place.Path = "/~/" + place.Path
	}
	return place.String()
}
