// Package extract reads a web page's facts and links from its bytes. Each
// value carries the rule that gave it. The package does no I/O.
package extract
