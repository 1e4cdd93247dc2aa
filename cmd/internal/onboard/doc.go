// Package onboard studies a new client's site with one small crawl, and
// proposes its [[site]]: each value with its evidence, and what a person must
// still confirm or supply. It reads and writes no state.
package onboard
