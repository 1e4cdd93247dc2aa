package main

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// listenFlag is an address to listen on.
type listenFlag struct{ name, address string }

func (f *listenFlag) Set(text string) error {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, ":") {
		text = "127.0.0.1:" + text
	}
	_, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("want HOST:PORT or a port, such as 0.0.0.0:8080 or 8080")
	}
	f.address = text
	return nil
}

func (f *listenFlag) String() string { return f.address }
func (f *listenFlag) Type() string   { return "address" }

func (f *listenFlag) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", f.address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, &listenError{flag: f, cause: failed.Err}
	}
	return listener, err
}

type listenError struct {
	flag  *listenFlag
	cause error
}

func (e *listenError) Error() string {
	return fmt.Sprintf("cannot listen on %s: %v", e.flag.address, e.cause)
}

func (e *listenError) Hint() string {
	return fmt.Sprintf("give --%s another address; port 0 picks a free one", e.flag.name)
}
