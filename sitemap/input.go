package sitemap

import (
	"bufio"
	"compress/gzip"
	"io"
)

// maxGzipLayers allows for a .gz file that its server compressed again.
const maxGzipLayers = 2

// decompress returns the content of r, which may be gzipped.
func decompress(r io.Reader) (*bufio.Reader, error) {
	content := bufio.NewReader(r)
	for range maxGzipLayers {
		if magic, _ := content.Peek(2); string(magic) != "\x1f\x8b" {
			break
		}
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return nil, err
		}
		content = bufio.NewReader(unzipped)
	}
	return content, nil
}
