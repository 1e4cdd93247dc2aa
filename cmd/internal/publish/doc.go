// Package publish uploads a sitemap's files over SFTP, FTPS, FTP or S3.
//
// One algorithm serves every protocol: it refuses files that newsmap did not
// write, uploads what changed with the main file last, and then removes what
// earlier uploads left behind. Each protocol only supplies a store.
package publish
