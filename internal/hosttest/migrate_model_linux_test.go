package hosttest

import (
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"ocvet/internal/migrate"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

// TestMigrationOfRandomTrees is the host test of migration on ocvet's model of both generations.
func TestMigrationOfRandomTrees(t *testing.T) {
	counts := &tally{}
	t.Run("trees", func(t *testing.T) {
		eachSeed(t, modelledTrees(), func(t *testing.T, seed int) { testModelledTree(t, seed, counts) })
	})
	counts.judge(t)
}

func testModelledTree(t *testing.T, seed int, counts *tally) {
	tree := randomV1Tree(seed)
	tree.showOnFailure(t)
	m := tree.LayOut(t)
	before := openLive(t, m, opencode.V1).Setups[0]
	if obstacles := applyMigration(t, m); len(obstacles) > 0 {
		t.Fatalf("in the way: %+v", obstacles)
	}
	after := openLive(t, m, opencode.V2).Setups[0]
	if got, want := workingAgents(after.AgentIDs()), workingAgents(before.AgentIDs()); !slices.Equal(got, want) {
		t.Fatalf("the agents are %q, want %q", got, want)
	}
	for _, d := range tree.deeds(workingAgents(before.AgentIDs()), deedsPerTree) {
		effectOn := func(s *opencode.Setup) policy.Effect {
			return strictest(tree.requests(d, m, s == before), func(request policy.Request) policy.Effect {
				return s.Agent(d.agent).Access.Decide(request).Effect
			})
		}
		counts.add(t, d, effectOn(before), effectOn(after))
	}
	checkMigrated(t, m)
}

func openLive(t *testing.T, m Machine, generation *opencode.Generation) *session.Session {
	t.Helper()
	opener := session.Opener{Environment: workspace.Environment{Dir: m.Cwd, Variables: m.Getenv}, Host: generation}
	opened, err := opener.Live()
	Must(t, err)
	return opened
}

// applyMigration writes the planned files itself, to keep locks and backups out of the real home.
func applyMigration(t *testing.T, m Machine) (obstacles []migrate.Difference) {
	t.Helper()
	result, err := migrate.Run(openLive(t, m, opencode.V1), migrate.Preview)
	Must(t, err)
	for _, change := range result.Changes {
		if change.Deleted {
			Must(t, os.Remove(change.Old.Real))
		} else {
			m.Write(t, relative(m.Home, change.Old.Real), change.New)
		}
	}
	return result.Obstacles
}

// TestMigrationOfOddTrees runs on the trees that are made to confuse the model.
// Nearly each that V1 starts on must be migrated, and then for good.
func TestMigrationOfOddTrees(t *testing.T) {
	const treesPerRefusal = 50
	var refused atomic.Int64
	t.Run("trees", func(t *testing.T) {
		eachSeed(t, modelledTrees(), func(t *testing.T, seed int) {
			m := randomCase("v1", seed).LayOut(t)
			if openLive(t, m, opencode.V1).Setups[0].Fatal() != nil {
				return
			}
			if obstacles := applyMigration(t, m); len(obstacles) > 0 {
				t.Logf("in the way: %+v", obstacles)
				refused.Add(1)
				return
			}
			checkMigrated(t, m)
		})
	})
	if int(refused.Load()) > modelledTrees()/treesPerRefusal {
		t.Errorf("%d of %d trees were refused", refused.Load(), modelledTrees())
	}
}

func modelledTrees() int {
	if testing.Short() {
		return 30
	}
	return *treeCount
}

func checkMigrated(t *testing.T, m Machine) {
	t.Helper()
	again, err := migrate.Run(openLive(t, m, opencode.V1), migrate.Preview)
	Must(t, err)
	if len(again.Files)+len(again.Obstacles) > 0 {
		t.Errorf("a second run finds %+v and %+v", again.Files, again.Obstacles)
	}
}
