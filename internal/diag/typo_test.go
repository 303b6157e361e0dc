package diag

import "testing"

func TestIsTypo(t *testing.T) {
	for _, pair := range [][2]string{
		{"replcas", "replicas"}, {"replica_count", "replicaCount"}, {"db_hots", "db_host"}, {"tga", "tag"},
		{"tags", "tag"}, {"Region", "region"}, {"enviromnet", "environment"}, {"imagetg", "imageTag"},
	} {
		if !IsTypo(pair[0], pair[1]) {
			t.Errorf("%s is not recognized as a typo of %s", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"min_replicas", "max_replicas"}, {"cpuLimit", "memLimit"}, {"zone_b", "zone_a"}, {"node2", "node1"},
		{"host", "port"}, {"dev", "env"}, {"id", "ip"}, {"version", "region"}, {"eu", "us"}, {"api", "app"},
	} {
		if IsTypo(pair[0], pair[1]) {
			t.Errorf("%s is taken for a typo of %s", pair[0], pair[1])
		}
	}
}
