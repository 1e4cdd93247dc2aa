package config

import (
	"fmt"
	"testing"
)

func TestShardsSplitTheSitesEvenlyAndStably(t *testing.T) {
	shardOf := func(sites int) map[string]int {
		inFolder(t, fleet(sites))
		shards := map[string]int{}
		for i := range 4 {
			var shard Shard
			wantEqual(t, "error", shard.Set(fmt.Sprintf(" %d / 4", i)), nil)
			share, err := withFlags(t).Sites(nil, shard)
			if err != nil || len(share) < sites/6 || len(share) > sites/3 {
				t.Fatalf("shard %v has %d of %d sites: %v", shard, len(share), sites, err)
			}
			for _, site := range share {
				shards[site.ID] += i + 1
			}
		}
		wantEqual(t, "sites in some shard", len(shards), sites)
		return shards
	}
	after := shardOf(300)
	for id, shard := range shardOf(200) {
		wantEqual(t, "shard of "+id, after[id], shard)
	}
}

// Each machine keeps the state of its own sites, so no release may move them.
func TestShardHashIsFixed(t *testing.T) {
	wantEqual(t, "example.com is in 165/256", Shard{165, 256}.holds("example.com"), true)
}

func TestBadShards(t *testing.T) {
	for _, text := range []string{"", "1", "4/4", "0/0", "-1/4", "a/b", "1/2/3"} {
		wantFaults(t, new(Shard).Set(text), "counted from 0")
	}
}
