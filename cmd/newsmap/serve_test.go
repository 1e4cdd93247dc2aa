package main

import (
	"io"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["server"] = cmdServer
	scriptCommands["server-signal"] = cmdServerSignal
	scriptCommands["server-says"] = cmdServerSays
	scriptCommands["server-answers"] = cmdServerAnswers
	scriptCommands["breaking-story"] = cmdBreakingStory
}

// server ARG... starts newsmap serve on free ports, and puts its origins in $MAPS and $ADMIN, and the second address in $ADMIN_HOST.
// Its output goes to serve.out and serve.err.
func cmdServer(ts *testscript.TestScript, _ bool, args []string) {
	command := exec.Command("newsmap", append([]string{"serve", "--listen", "0", "--admin-listen", "0"}, args...)...)
	command.Dir = ts.MkAbs(".")
	for name, stream := range map[string]*io.Writer{"serve.out": &command.Stdout, "serve.err": &command.Stderr} {
		file, err := os.Create(ts.MkAbs(name))
		ts.Check(err)
		defer file.Close()
		*stream = file
	}
	ts.Check(command.Start())
	scriptServers.Store(ts, command)
	ts.Defer(func() {
		// Both fail if the script has stopped it.
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	origins := awaitMatch(ts, `sitemaps on (\S+)\n.* health on (\S+)\n`, func() string { return ts.ReadFile("serve.err") })
	ts.Setenv("MAPS", origins[1])
	ts.Setenv("ADMIN", origins[2])
	ts.Setenv("ADMIN_HOST", strings.TrimPrefix(origins[2], "http://"))
}

// scriptServers holds the latest server of each script.
var scriptServers sync.Map

// server-signal HUP|INT|TERM signals the server. After INT or TERM it has to exit with code 0.
func cmdServerSignal(ts *testscript.TestScript, _ bool, args []string) {
	latest, _ := scriptServers.Load(ts)
	command := latest.(*exec.Cmd)
	signal := map[string]os.Signal{"HUP": syscall.SIGHUP, "INT": syscall.SIGINT, "TERM": syscall.SIGTERM}[args[0]]
	ts.Check(command.Process.Signal(signal))
	if signal != syscall.SIGHUP {
		ts.Check(command.Wait())
	}
}

// server-says FILE PATTERN waits until a file matches.
func cmdServerSays(ts *testscript.TestScript, _ bool, args []string) {
	awaitMatch(ts, args[1], func() string { return ts.ReadFile(args[0]) })
}

// server-answers URL PATTERN asks until the response, head and body, matches. That response is stdout.
func cmdServerAnswers(ts *testscript.TestScript, _ bool, args []string) {
	var text []byte
	awaitMatch(ts, args[1], func() string {
		response, err := http.Get(args[0])
		ts.Check(err)
		defer response.Body.Close()
		text, err = httputil.DumpResponse(response, true)
		ts.Check(err)
		return string(text)
	})
	_, err := ts.Stdout().Write(text)
	ts.Check(err)
}

// breaking-story NAME VAR publishes a story at $NOW, and puts its path in $VAR.
func cmdBreakingStory(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[1], newsroomNamed(ts, args[0]).Publish(scriptNow).Path)
}

func awaitMatch(ts *testscript.TestScript, pattern string, read func() string) []string {
	wanted, err := regexp.Compile("(?m)" + pattern)
	ts.Check(err)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		text := read()
		if match := wanted.FindStringSubmatch(text); match != nil {
			return match
		}
		if time.Now().After(deadline) {
			ts.Fatalf("still no match for %s in:\n%s", pattern, text)
		}
	}
}
