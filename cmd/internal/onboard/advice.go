package onboard

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
)

// Task is something for a person to confirm or supply.
type Task struct {
	// Setting is the one that it is about, if any.
	Setting string `json:"setting,omitempty"`
	Text    string `json:"text"`
}

// Step is one step towards a live sitemap.
type Step struct {
	Text string `json:"text"`
	// Line is a command to run or a line to add, exactly as given.
	Line string `json:"line,omitempty"`
}

// remedies are for the faults that keep some of a site's articles out of the sitemap.
var remedies = map[crawl.Reason]Task{
	crawl.Undated:      {"date-selector", "If such pages are news, supply date-selector."},
	crawl.InvalidEntry: {"title-selector", "Supply the title-selector or language that newsmap inspect shows to be lacking."},
	crawl.NoIndex:      {"", "Confirm that the site means to keep such pages out of Google News."},
	crawl.Blocked:      {"", "Confirm that the site's robots.txt means to keep Google News from such pages."},
}

func (s *sample) toDo(r *Report, flagsGiven bool) []Task {
	tasks := []Task{}
	add := func(setting, format string, values ...any) {
		tasks = append(tasks, Task{setting, fmt.Sprintf(format, values...)})
	}
	if !r.Added && flagsGiven {
		add("", "The flags served this study only. To keep them, edit the [[site]] in %s.", r.Config)
	}
	for _, v := range r.Variables {
		add("", "Set the environment variable %s to %s. The file names the variable and does not hold the secret.", v.Name, v.Holds)
	}
	tasks = append(tasks, Task{"publication", r.Publication.ask}, Task{"language", r.Language.ask}, Task{"timezone", r.Timezone.ask})
	for _, fault := range s.countBy(s.faulty(), reasonOf) {
		remedy := remedies[crawl.Reason(fault.Value)]
		add(remedy.Setting, "%s left out as %s, such as %s. %s", terminal.Plural(fault.Articles, "page"), fault.Value, fault.Example, remedy.Text)
	}
	if len(r.Newest) == 0 {
		add("section", "No article that could be listed was found. If the site has some, name a page or feed that lists them as section.")
	}
	if s.incomplete != nil && !isOverBudget(s.incomplete) {
		add("", "Check that the site is well: %s.", s.redact(s.incomplete.Error()))
	}
	if s.site.PublicURL == nil && s.site.URL.Path != "/" {
		add("out", "If another [[site]] is on this host, give each a file name of its own with out: both would be read at %s.", s.publicURL())
	}
	tasks = append(tasks, s.existingTask(r))
	return slices.DeleteFunc(tasks, func(task Task) bool { return task.Text == "" })
}

func (s *sample) nextSteps(r *Report) []Step {
	public := s.redact(s.publicURL().String())
	write := Step{"Write the sitemap:", r.Command("generate", "--site", r.ID)}
	host := Step{Text: "Host it and keep it fresh: set publish to upload it to the site, or set public-url and run newsmap serve. " +
		"With serve, the line below names public-url: your own host, or the site behind a proxy rule."}
	switch {
	case s.site.Publish != nil:
		write.Text = "Write and upload the sitemap:"
		host = Step{"Keep it fresh. Run the command above every 10 minutes, or leave this running:", r.Command("serve")}
	case s.site.PublicURL != nil:
		host = Step{fmt.Sprintf("Keep it fresh, and have %s lead to /%s/%s of:", public, r.ID, filepath.Base(s.site.Out)), r.Command("serve")}
	}
	announce := Step{fmt.Sprintf("Add this line to %s/robots.txt:", weburl.Origin(s.home)), r.RobotsLine}
	if s.isAnnounced() {
		announce.Text = "The site's robots.txt has its line already:"
	}
	return []Step{write, host, announce, {"Check what Google will read, then submit that address in Search Console:", r.Command("validate", public)}}
}

func (s *sample) isAnnounced() bool {
	file := robots.Parse([]byte(s.memory.Robots[weburl.Origin(s.home)].Body))
	return slices.Contains(file.Sitemaps(), s.publicURL().String())
}

var plainWord = regexp.MustCompile(`^[\w./:@%+=-]+$`)

// Command is a newsmap command line that uses the report's file, quoted for a shell.
func (r *Report) Command(args ...string) string {
	words := append([]string{"newsmap"}, args...)
	if filepath.Clean(r.Config) != "newsmap.toml" {
		words = append(words, "--config", r.Config)
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
