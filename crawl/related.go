package crawl

import (
	"slices"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/extract"
)

// Past these, an article's links are not worth the memory: they only ever make guesses.
const maxArticleLinks, maxAddresses = 2000, 50_000

// offerSideStories deals with the stories in a list's sidebars.
func (c *crawler) offerSideStories(page *listPage) {
	for _, group := range page.side {
		stories := slices.DeleteFunc(slices.Clone(group.stories), func(a *address) bool { return !c.inScope(a) })
		if page.task.Kind == StartPage {
			c.storyLinks += len(stories)
			c.guesses.addLeftovers(stories)
		} else {
			c.offerStories(stories, group.region)
		}
	}
}

// offerStories makes guesses of the stories that no hint calls old.
func (c *crawler) offerStories(stories []*address, region extract.Region) {
	for _, a := range stories {
		if a = c.shortened(a); a.queued || a.tried || !c.inScope(a) || c.memory.Pages[a.key] != nil || c.belongsToStory(a) {
			continue
		}
		switch e := c.estimate(a); e.age {
		case fresh:
			c.guesses.addFresh(a)
		case old:
			a.passOver(e)
		default:
			c.guesses.addStory(a, region)
		}
	}
}

// learnFromArticle takes up the links of a fresh article.
func (c *crawler) learnFromArticle(a *address, page *extract.Page) {
	if record := c.memory.Pages[a.key]; !a.isNew || record == nil || c.isOld(record) {
		return
	}
	a.story = true
	if len(page.Links) > maxArticleLinks || len(c.book.byURL) > maxAddresses {
		return
	}
	s := c.survey(a, page)
	isCopy := func(other *address) bool { return clue.IsCopyOf(other.url, a.url) }
	for _, group := range s.groups() {
		c.layout.onArticles[group.signature()] = true
		c.offerStories(slices.DeleteFunc(group.stories, isCopy), group.region)
	}
	ways := slices.DeleteFunc(c.openWays(s), func(way link) bool { return way.Role != extract.Translation && isCopy(way.address) })
	for _, way := range ways {
		if way.Role == extract.Translation || way.Role == extract.NextPage {
			c.guesses.addStory(way.address, extract.Pager)
		} else {
			c.guesses.addList(way, listLink, maxDepth-1)
		}
	}
	c.guesses.articles = append(c.guesses.articles, articleWays{a, slices.Clone(ways[:min(len(ways), maxAlike)])})
}
