package crawltest

import "os"

// A theme holds templates, whose $names are filled with HTML.
type theme struct {
	page   string // $brand $menu $main $side $footer
	list   string // $heading $links $lead $teasers $pager
	teaser string // $href $tracked $title $summary $date $image $kicker $author $more
	lead   string // as teaser, for a list's first story; optional
	story  string // $scope $kicker $prop $title $byline $body $extras
	box    string // $heading $items
	item   string // $link, in a menu or a box
	pager  string // $links
}

type fields map[string]string

func render(template string, values fields) string {
	return os.Expand(template, func(name string) string { return values[name] })
}

var themes = [...]theme{
	Semantic: {
		page:   `<header>$brand<nav><ul>$menu</ul></nav></header><main>$main</main><aside>$side</aside><footer><ul>$footer</ul></footer>`,
		list:   `<h1>$heading</h1><ul>$links</ul><section>$teasers</section>$pager`,
		teaser: `<article><h2><a href="$href">$title</a></h2>$date<p>$summary</p></article>`,
		story:  `<article$scope><header>$kicker<h1$prop>$title</h1><p class="byline">$byline</p></header>$body</article>$extras`,
		box:    `<section><h2>$heading</h2><ul>$items</ul></section>`,
		item:   `<li>$link</li>`,
		pager:  `<nav class="pagination">$links</nav>`,
	},
	DivSoup: {
		page: `<div id="root"><div class="x9f2"><div class="k1a">$brand</div><div class="k7q">$menu</div></div>` +
			`<div class="x0c4"><div class="w3e">$side</div><div class="w8u">$main</div></div><div class="x5d1">$footer</div></div>`,
		list:   `<div class="t6y">$heading</div><div class="r2b">$links</div><div class="g4h">$teasers</div>$pager`,
		teaser: `<div class="c8m"><div class="c1n"><div class="c5v"><a class="a3z" href="$href">$title</a></div><div class="c2p">$date</div></div></div>`,
		story:  `<div class="s7j"$scope><div class="s0k">$kicker</div><h1 class="t6y"$prop>$title</h1><div class="s4l">$byline</div><div class="s9o">$body</div></div>$extras`,
		box:    `<div class="b5i"><div class="b1t">$heading</div>$items</div>`,
		item:   `<div class="i2s">$link</div>`,
		pager:  `<div class="p0d">$links</div>`,
	},
	Tables: {
		page: `<center><table width=960><tr><td colspan=3><font size=6>$brand</font><tr valign=top><td width=150>$menu<td>$main` +
			`<td width=200>$side<tr><td colspan=3><small>$footer</small></table></center>`,
		list:   `<font size=5>$heading</font><br>$links<table cellpadding=4>$teasers</table>$pager`,
		teaser: `<tr><td nowrap>$date<td><A HREF="$href"><b>$title</b></A><br>$summary`,
		story:  `<table$scope><tr><td>$kicker<h2$prop>$title</h2><tr><td><i>$byline</i><tr><td>$body</table>$extras`,
		box:    `<table><tr><th>$heading<tr><td>$items</table>`,
		item:   `&raquo; $link<br>`,
		pager:  `<p align=center>$links`,
	},
	LinkCards: {
		page:   `<div class="masthead">$brand<div role="navigation">$menu</div></div><div role="main">$main</div><div class="rail">$side</div><div class="colophon">$footer</div>`,
		list:   `<h1>$heading</h1>$links<div class="grid">$teasers</div>$pager`,
		teaser: `<a class="card" href="$href">$image<div class="card__body"><h3>$title</h3><p>$summary</p>$date</div></a>`,
		story:  `<div class="post"$scope>$kicker<h1$prop>$title</h1><div class="post__meta">$byline</div><div class="post__content">$body</div></div>$extras`,
		box:    `<div class="panel"><h3>$heading</h3>$items</div>`,
		item:   `<span class="chip">$link</span>`,
		pager:  `<div class="grid__end">$links</div>`,
	},
	Magazine: {
		page: `<div id="header"><h1 class="logo">$brand</h1><ul class="menu">$menu</ul></div>` +
			`<div id="content" class="has-sidebar">$main</div><div id="sidebar">$side</div><div id="footer"><ul>$footer</ul></div>`,
		list: `<h2 class="page-title">$heading</h2><ul class="tabs">$links</ul><ul class="river">$teasers</ul>$pager`,
		teaser: `<li class="tease"><a href="$href">$image</a><span class="kicker">$kicker</span><h3><a href="$href">$title</a></h3>` +
			`<div class="meta">$author $date</div><p>$summary <a href="$href#more">$more</a></p></li>`,
		story: `<div class="entry"$scope><span class="kicker">$kicker</span><h1 class="entry-title"$prop>$title</h1><div class="meta">$byline</div>$body$extras</div>`,
		box:   `<div class="widget"><h4>$heading</h4><ol>$items</ol></div>`,
		item:  `<li>$link</li>`,
		pager: `<div class="nav-links">$links</div>`,
	},
	LeadStory: {
		page:   `<header>$brand<nav>$menu</nav></header><main>$main<div class="promo">$side</div></main><footer>$footer</footer>`,
		list:   `<header><h1>$heading</h1><nav>$links</nav>$lead</header><ol class="stream">$teasers</ol>$pager`,
		lead:   `<figure class="splash">$image<figcaption><a href="$tracked"><strong>$title</strong></a> $date</figcaption></figure>`,
		teaser: `<li>$date <a href="$href">$title</a></li>`,
		story:  `<article$scope>$kicker<h1$prop>$title</h1><div>$byline</div>$body<footer>$extras</footer></article>`,
		box:    `<section><h2>$heading</h2>$items</section>`,
		item:   `<p>$link</p>`,
		pager:  `<div>$links</div>`,
	},
}
