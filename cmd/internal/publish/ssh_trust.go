package publish

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// hostTrust decides whether an SSH server is the one that the address means.
type hostTrust struct {
	addr        address
	fingerprint string // from the address; when set, no file counts
	userFile    string // where a new host belongs
	lookUp      ssh.HostKeyCallback
	keys        []knownhosts.KnownKey // the host's own keys on record
	certified   bool                  // an authority on record vouches for the host
	verified    bool                  // check has accepted the server's key
}

func newHostTrust(addr address) (*hostTrust, error) {
	t := &hostTrust{addr: addr, userFile: addr.localFile(optionKnownHosts)}
	if pinned := addr.options.Get(optionHostKey); pinned != "" {
		// A query reads the fingerprint's plus signs as spaces.
		t.fingerprint = strings.ReplaceAll(strings.TrimRight(pinned, "="), " ", "+")
		return t, nil
	}
	files := []string{t.userFile}
	if t.userFile == "" {
		t.userFile = expandHome("~/.ssh/known_hosts")
		files = []string{t.userFile, "/etc/ssh/ssh_known_hosts"}
	}
	files = slices.DeleteFunc(files, func(name string) bool {
		_, err := os.Stat(name)
		return err != nil
	})
	var err error
	if t.lookUp, err = knownhosts.New(files...); err == nil {
		err = t.findRecords()
	}
	if err != nil {
		return nil, fmt.Errorf("reading the known hosts: %w", err)
	}
	return t, nil
}

// findRecords asks about a key that no host has: only in refusing one does
// the library tell which keys it knows.
func (t *hostTrust) findRecords() error {
	nobody, err := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if err != nil {
		return err
	}
	err = t.lookUp(t.addr.hostPort(), &net.TCPAddr{}, nobody)
	refused, ok := errors.AsType[*knownhosts.KeyError](err)
	if !ok {
		return err
	}
	for _, record := range refused.Want {
		if isAuthority(record) {
			t.certified = true
		} else {
			t.keys = append(t.keys, record)
		}
	}
	return nil
}

func isAuthority(record knownhosts.KnownKey) bool {
	text, _ := os.ReadFile(record.Filename) // it was read a moment ago
	lines := strings.Split(string(text), "\n")
	return record.Line <= len(lines) && strings.HasPrefix(strings.TrimSpace(lines[record.Line-1]), "@cert-authority")
}

// algorithms puts first the kinds of key that can be verified. A server has
// several keys, and any other than the one on record would look like a change.
func (t *hostTrust) algorithms() []string {
	var certificates, known, others []string
	for _, algorithm := range append(ssh.SupportedAlgorithms().HostKeys, ssh.KeyAlgoRSA) {
		switch {
		case strings.Contains(algorithm, "-cert-"):
			if t.certified {
				certificates = append(certificates, algorithm)
			}
		case t.hasKeyFor(algorithm):
			known = append(known, algorithm)
		case algorithm == ssh.KeyAlgoED25519: // the key that ssh would show
			others = slices.Insert(others, 0, algorithm)
		default:
			others = append(others, algorithm)
		}
	}
	return slices.Concat(certificates, known, others)
}

func (t *hostTrust) hasKeyFor(algorithm string) bool {
	keyType := algorithm
	if algorithm == ssh.KeyAlgoRSASHA256 || algorithm == ssh.KeyAlgoRSASHA512 {
		keyType = ssh.KeyAlgoRSA
	}
	return slices.ContainsFunc(t.keys, func(record knownhosts.KnownKey) bool { return record.Key.Type() == keyType })
}

func (t *hostTrust) check(hostPort string, remote net.Addr, key ssh.PublicKey) error {
	err := t.judge(hostPort, remote, key)
	if err == nil && !t.verified { // a later key exchange runs in another goroutine
		t.verified = true
	}
	return err
}

func (t *hostTrust) judge(hostPort string, remote net.Addr, key ssh.PublicKey) error {
	fingerprint := ssh.FingerprintSHA256(key)
	shown := key.Type() + " " + fingerprint
	if t.fingerprint != "" {
		if fingerprint == t.fingerprint {
			return nil
		}
		return advise(fmt.Errorf("the host key is %s, not the one in the address", shown),
			"someone may be intercepting the connection; change host-key only if the server's owner confirms this fingerprint")
	}

	err := t.lookUp(hostPort, remote, key)
	if _, ok := errors.AsType[*knownhosts.KeyError](err); !ok {
		return err
	}
	host := knownhosts.Normalize(hostPort)
	if len(t.keys) > 0 {
		old := t.keys[0]
		return advise(fmt.Errorf("the host key has changed: it is now %s, unlike the one at %s:%d", shown, old.Filename, old.Line),
			fmt.Sprintf("someone may be intercepting the connection; only if the server's owner confirms this fingerprint, run: ssh-keygen -R %q -f %q", host, old.Filename))
	}
	return advise(fmt.Errorf("the host is unknown: its key is %s", shown),
		fmt.Sprintf("confirm the fingerprint with the server's owner, then add host-key=%s to the address's options, or this line to %s: %s",
			fingerprint, t.userFile, knownhosts.Line([]string{host}, key)))
}
