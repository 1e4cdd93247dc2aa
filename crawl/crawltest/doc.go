// Package crawltest is a fake newsroom on loopback, for tests, benchmarks and
// the demo.
//
// A [Newsroom] serves a whole news site and knows the truth about it: which
// stories are fresh, and how few requests a crawl needs. Its [Style] sets the
// kind of site along independent axes, and [Styles] lists combinations that
// real sites have. Every style also has what wastes a crawler's time: old
// stories in sidebars, hundreds of tag and author pages, monthly archives, an
// endless calendar, search, print copies and tracking parameters.
//
// While it is served, a newsroom can publish, correct, move and withdraw
// stories, and any address can be made to misbehave. A [Fleet] puts many
// newsrooms behind one listener. The same options give the same bytes.
package crawltest
