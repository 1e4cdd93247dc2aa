package main

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/newsmap/newsmap/crawl/crawltest"
)

// scriptNow is $NOW in the scripts, and the time of their newsrooms.
var scriptNow = time.Date(2026, 6, 17, 14, 30, 30, 0, time.UTC)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// scriptCommands are what scripts can call besides newsmap. Other test files add theirs in init.
var scriptCommands = map[string]scriptCommand{
	"exits":     cmdExits,
	"newsroom":  cmdNewsroom,
	"answer":    cmdAnswer,
	"story":     cmdStory,
	"holdsnot":  cmdHoldsNot,
	"requested": cmdRequested,
	"expand":    cmdExpand,
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"newsmap": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                maps.Clone(scriptCommands),
		Setup:               setUpScript,
	})
}

type newsroomsKey struct{}

func setUpScript(env *testscript.Env) error {
	env.Values[newsroomsKey{}] = map[string]*crawltest.Newsroom{}
	env.Setenv("NOW", scriptNow.Format(time.RFC3339))
	env.Setenv("HOME", env.WorkDir)
	env.Setenv("GORACE", "atexit_sleep_ms=0") // or each command would wait a second under -race
	env.Setenv("XDG_STATE_HOME", env.WorkDir+"/.state")
	return nil
}

func newsroomNamed(ts *testscript.TestScript, name string) *crawltest.Newsroom {
	room := ts.Value(newsroomsKey{}).(map[string]*crawltest.Newsroom)[name]
	if room == nil {
		ts.Fatalf("no newsroom %s", name)
	}
	return room
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

// exits CODE PROGRAM ARG... runs a program and wants that exit code.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if code != number(ts, args[0]) {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// newsroom NAME [style=S] [fresh=N] [archive=N] [news=healthy|flawed] starts a newsroom, and puts its origin in $NAME.
func cmdNewsroom(ts *testscript.TestScript, _ bool, args []string) {
	opts := crawltest.Options{Now: scriptNow, Fresh: 5, Archive: 100}
	for _, arg := range args[1:] {
		switch key, value, _ := strings.Cut(arg, "="); key {
		case "style":
			styles := crawltest.Styles()
			opts.Style = styles[slices.IndexFunc(styles, func(s crawltest.Style) bool { return s.Name == value })]
		case "fresh":
			if opts.Fresh = number(ts, value); opts.Fresh == 0 {
				opts.Fresh = crawltest.None
			}
		case "archive":
			opts.Archive = number(ts, value)
		case "news":
			opts.NewsSitemap = map[string]crawltest.NewsSitemap{"healthy": crawltest.HealthyNews, "flawed": crawltest.FlawedNews}[value]
		default:
			ts.Fatalf("unknown option %s", arg)
		}
	}
	room := crawltest.New(opts)
	ts.Defer(room.Close)
	ts.Value(newsroomsKey{}).(map[string]*crawltest.Newsroom)[args[0]] = room
	ts.Setenv(args[0], room.Start())
}

// answer NAME PATH STATUS [FILE|Header:value]... overrides a path, or with * every path.
// Variables in FILE are expanded. Without STATUS, the site answers again.
func cmdAnswer(ts *testscript.TestScript, _ bool, args []string) {
	var handler http.Handler
	if len(args) > 2 {
		status, body, header := number(ts, args[2]), "", http.Header{}
		for _, arg := range args[3:] {
			if name, value, ok := strings.Cut(arg, ":"); ok {
				header.Add(name, value)
			} else {
				body = expanded(ts, arg)
			}
		}
		handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			maps.Copy(w.Header(), header)
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		})
	}
	if room := newsroomNamed(ts, args[0]); args[1] == "*" {
		room.HandleAll(handler)
	} else {
		room.Handle(args[1], handler)
	}
}

// story NAME N VAR puts the path of the Nth newest story, from 0, in $VAR and its headline in $VAR_TITLE.
func cmdStory(ts *testscript.TestScript, _ bool, args []string) {
	story := newsroomNamed(ts, args[0]).Fresh(scriptNow)[number(ts, args[1])]
	ts.Setenv(args[2], story.Path)
	ts.Setenv(args[2]+"_TITLE", story.Title)
}

// expand FILE... replaces the $VARIABLES in files. $$ stands for $.
func cmdExpand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(expanded(ts, name)), 0o644))
	}
}

func expanded(ts *testscript.TestScript, file string) string {
	return os.Expand(ts.ReadFile(file), func(name string) string {
		if name == "$" {
			return name
		}
		return ts.Getenv(name)
	})
}

// holdsnot FOLDER TEXT wants no file below a folder to hold the text.
func cmdHoldsNot(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(ts.ReadFile(path), args[1]) {
			ts.Fatalf("%s holds %q", path, args[1])
		}
		return err
	}))
}

// requested NAME N waits until a newsroom has had N requests, and then counts anew.
func cmdRequested(ts *testscript.TestScript, _ bool, args []string) {
	room := newsroomNamed(ts, args[0])
	for deadline := time.Now().Add(time.Minute); room.Requests() < number(ts, args[1]); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("only %d requests came", room.Requests())
		}
	}
	room.ResetHits()
}
