// Package sitemap writes, reads and checks Google News sitemaps. It never
// touches the network.
//
// [Build] turns entries into files: one sitemap or, past the limits of one
// file, an index and its parts. Given a [General], it adds the news tags to a
// site's own sitemap instead. [Save] puts the files in a folder atomically,
// and [Load] reads them back.
//
// [Items] reads anyone's sitemap leniently, to find pages. [Check] reads one
// strictly and reports every rule that it breaks.
package sitemap
