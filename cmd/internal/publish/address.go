package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The options that an address's query may hold.
const (
	optionKey        = "key"
	optionPassphrase = "passphrase"
	optionKnownHosts = "known-hosts"
	optionHostKey    = "host-key"
	optionCA         = "ca"
	optionEndpoint   = "endpoint"
	optionRegion     = "region"
	optionProfile    = "profile"
)

// address is a checked publish address.
type address struct {
	scheme         string
	host, port     string // for S3, the bucket and no port
	user, password string // for S3, the access key and its secret
	folder         string // absolute, or relative to the login folder
	file           string // empty unless the address ends in a sitemap's name
	options        url.Values
}

// Check reports whether target is a well-formed publish address.
// It reads no file and makes no connection.
func Check(target *url.URL) error {
	_, err := parseAddress(target)
	return err
}

// CheckName is Check, and also refuses an address that ends in the name of
// another sitemap than mainName.
func CheckName(target *url.URL, mainName string) error {
	_, err := parseAddressFor(target, mainName)
	return err
}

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

// ResolvePaths returns target with the relative file names of its query
// taken from dir.
func ResolvePaths(target *url.URL, dir string) *url.URL {
	resolved := *target
	options, err := url.ParseQuery(target.RawQuery)
	if err != nil {
		return &resolved // Check reports it
	}
	for _, option := range []string{optionKey, optionKnownHosts, optionCA} {
		name := options.Get(option)
		if name != "" && !filepath.IsAbs(name) && !strings.HasPrefix(name, "~/") {
			options[option][0] = filepath.Join(dir, name)
			resolved.RawQuery = options.Encode()
		}
	}
	return &resolved
}

func parseAddressFor(target *url.URL, mainName string) (address, error) {
	a, err := parseAddress(target)
	if err == nil && a.file != "" && a.file != mainName {
		return a, advise(fmt.Errorf("the address ends in %q, but the sitemap is named %q", a.file, mainName),
			"end the address at the folder, or give out the same file name")
	}
	return a, err
}

// parseAddress quotes next to nothing in its errors: in a mistyped address,
// any part may be a piece of the password.
func parseAddress(target *url.URL) (address, error) {
	a := address{
		scheme: strings.ToLower(target.Scheme),
		host:   strings.ToLower(target.Hostname()),
		user:   target.User.Username(),
	}
	a.password, _ = target.User.Password()
	a.folder, a.file = splitPath(target.Path)

	defaultPort, options, known := schemeRules(a.scheme)
	switch {
	case !known || a.host == "":
		return a, errors.New("the address must start with sftp://, ftps://, ftp:// or s3:// and then name a host or bucket")
	case target.Fragment != "" || target.User == nil && strings.Contains(target.EscapedPath()+target.RawQuery, "@"):
		return a, errors.New("the address has a stray # or @: in a password or a path, write # as %23, / as %2F, ? as %3F and @ as %40")
	case strings.ContainsFunc(a.user+a.password+target.Path, unicode.IsControl):
		return a, errors.New("the address holds a line break or another control character")
	case strings.HasSuffix(target.Host, ":"):
		return a, errors.New("the address has a colon but no port: write HOST/FOLDER, not HOST:/FOLDER")
	}
	a.port = cmp.Or(target.Port(), defaultPort)

	var err error
	if a.options, err = parseOptions(target.RawQuery, a.scheme, options); err != nil {
		return a, err
	}
	if a.scheme == "s3" {
		return a, a.checkBucket()
	}
	return a, a.checkServer()
}

func schemeRules(scheme string) (defaultPort string, options []string, known bool) {
	switch scheme {
	case "sftp":
		return "22", []string{optionKey, optionPassphrase, optionKnownHosts, optionHostKey}, true
	case "ftps":
		return "21", []string{optionCA}, true
	case "ftp":
		return "21", nil, true
	case "s3":
		return "", []string{optionEndpoint, optionRegion, optionProfile, optionCA}, true
	}
	return "", nil, false
}

// splitPath separates the folder from a final sitemap name. No path at all,
// or one that starts with /~, means the login folder.
func splitPath(p string) (folder, file string) {
	if lower := strings.ToLower(p); strings.HasSuffix(lower, ".xml") || strings.HasSuffix(lower, ".xml.gz") {
		p, file = path.Split(p)
	}
	if p == "/~" || strings.HasPrefix(p, "/~/") {
		p = "." + p[len("/~"):]
	}
	return path.Clean(p), file
}

func parseOptions(query, scheme string, allowed []string) (url.Values, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("the address's options are malformed: write ?name=value&name=value, with % as %25 and ; as %3B")
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch {
		case len(allowed) == 0:
			return nil, fmt.Errorf("an %s:// address takes no options", scheme)
		case !slices.Contains(allowed, name):
			return nil, fmt.Errorf("the address has an unknown option: %s:// takes %s", scheme, strings.Join(allowed, ", "))
		case len(options[name]) > 1 || options.Get(name) == "":
			return nil, fmt.Errorf("the address's option %s needs exactly one value", name)
		}
	}
	return options, nil
}

func (a address) checkServer() error {
	if port, err := strconv.ParseUint(a.port, 10, 16); err != nil || port == 0 {
		return errors.New("the address's port must be between 1 and 65535")
	}
	if a.user == "" {
		return fmt.Errorf("the address names no user: write %s://USER@HOST/FOLDER", a.scheme)
	}
	if a.options.Has(optionHostKey) && !strings.HasPrefix(a.options.Get(optionHostKey), "SHA256:") {
		return errors.New("the address's host-key must be a SHA256: fingerprint, as ssh-keygen -l prints it")
	}
	return nil
}

func (a address) checkBucket() error {
	switch {
	case a.port != "" || strings.HasSuffix(a.host, ".amazonaws.com"):
		return errors.New("an s3:// address names a bucket, not a server: write s3://BUCKET/FOLDER?endpoint=https://HOST:PORT")
	case (a.user == "") != (a.password == ""):
		return errors.New("an s3:// address takes both the access key and its secret, or neither: write s3://KEY:SECRET@BUCKET/FOLDER")
	case a.user != "" && a.options.Has(optionProfile):
		return errors.New("an s3:// address takes an access key or a profile, not both")
	case a.options.Has(optionEndpoint):
		_, err := a.endpoint()
		return err
	}
	return nil
}

// localFile is the file that an option names, or empty.
func (a address) localFile(option string) string {
	return expandHome(a.options.Get(option))
}

func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}

func (a address) hostPort() string { return net.JoinHostPort(a.host, a.port) }

// keyPrefix is the folder as S3 spells it: empty, or ending in a slash.
func (a address) keyPrefix() string {
	return strings.TrimLeft(path.Join("/", a.folder)+"/", "/")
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

// String names the server for messages, without any credential.
func (a address) String() string {
	if a.scheme == "s3" {
		return "s3://" + a.host
	}
	return a.scheme + "://" + a.hostPort()
}
