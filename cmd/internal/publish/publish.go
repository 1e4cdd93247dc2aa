package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"net"
	"net/url"
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

const (
	// defaultTimeout is how long a server may stay silent.
	defaultTimeout = 30 * time.Second
	// maxTime ends an upload that crawls along without ever falling silent.
	maxTime = 15 * time.Minute
)

// Options adjust an upload. The zero value is the safe one.
type Options struct {
	// Force replaces a remote file that lacks our comment or cannot be read.
	Force bool
	// Timeout is how long the server may stay silent; 0 means defaultTimeout.
	Timeout time.Duration
	// Dial, if set, makes the network connections.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
}

// Receipt is what one upload tells the next. The zero value knows nothing.
type Receipt struct {
	// Target is a hash of the destination.
	Target string `json:"target,omitempty"`
	// Files has the hash of each file known to be live, by name.
	Files map[string]string `json:"files,omitempty"`
	// Unfinished means that the upload failed, and the next must connect.
	Unfinished bool `json:"unfinished,omitempty"`
}

// Upload makes files, whose last is the main one, live at target. It makes no
// connection if last shows that they already are. The Receipt it returns is
// right even after an error, and is to be passed to the next call.
//
// An error with advice has a method Hint() string. No error holds a credential.
func Upload(ctx context.Context, target *url.URL, files []sitemap.File, last Receipt, opts Options) (Receipt, error) {
	if len(files) == 0 {
		return last, errors.New("there is no file to upload")
	}
	mainName := files[len(files)-1].Name
	addr, err := parseAddressFor(target, mainName)
	if err != nil {
		return last, err
	}

	u := upload{addr: addr, opts: opts, mainName: mainName, wanted: map[string]string{}, live: map[string]string{}}
	for _, file := range files {
		u.wanted[file.Name] = hash(file.Data)
	}
	receipt := Receipt{Target: hash([]byte(addr.destination(mainName))), Files: u.live}
	if last.Target == receipt.Target {
		if !last.Unfinished && maps.Equal(last.Files, u.wanted) {
			return last, nil
		}
		maps.Copy(u.live, last.Files)
	}

	if err := u.run(ctx, files); err != nil {
		receipt.Unfinished = true
		return receipt, &uploadError{addr, err}
	}
	return receipt, nil
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
