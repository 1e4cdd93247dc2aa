package sitemap

import (
	"reflect"
	"testing"
)

func TestSeriesComeFromBothEnds(t *testing.T) {
	got := Series([]string{"/post-1.xml", "/news.xml", "/post-2.xml", "/post-3.xml", "/post-10.xml"})
	if want := [][]int{{4, 0, 3, 2}, {1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
