package hosttest

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// ask returns what the real OpenCode makes of a machine, with the case's probes.
func (h realHost) ask(t *testing.T, c *Case, m Machine) Answer {
	t.Helper()
	s := h.serve(t, m)
	if s == nil {
		return Answer{Version: *hostVersion, Fatal: "it did not start"}
	}
	defer s.stop()
	if h.Name == "v1" {
		return s.loadedV1(m)
	}
	answer := s.settledV2(m)
	answer.Decisions = s.decisionsV2(m, c.Probes)
	answer.Logged = s.loggedV2(m)
	return answer
}

func newAnswer() Answer {
	return Answer{Version: *hostVersion, Agents: map[string][][3]string{}, Skills: map[string]Skill{}}
}

func (s *server) loadedV1(m Machine) Answer {
	type agent struct {
		Name       string
		Permission []struct{ Permission, Pattern, Action string }
	}
	agents, agentsLoaded := get[[]agent](s, "/agent")
	skills, skillsLoaded := get[[]struct{ Name, Location string }](s, "/skill")
	answer := newAnswer()
	if !agentsLoaded || !skillsLoaded {
		answer.Fatal = "it refused to load"
		return answer
	}
	for _, agent := range agents {
		var rules [][3]string
		for _, rule := range agent.Permission {
			rules = append(rules, [3]string{rule.Permission, m.Mark(rule.Pattern), rule.Action})
		}
		answer.Agents[agent.Name] = rules
	}
	for _, skill := range skills {
		answer.Skills[skill.Name] = Skill{Path: m.Mark(skill.Location)}
	}
	return answer
}

// settledV2 asks until V2 repeats itself, since it loads in the background.
func (s *server) settledV2(m Machine) Answer {
	const pause = 400 * time.Millisecond
	var previous Answer
	for {
		time.Sleep(pause)
		answer := s.loadedV2(m)
		if len(answer.Agents) > 0 && reflect.DeepEqual(previous, answer) {
			return answer
		}
		previous = answer
	}
}

func (s *server) loadedV2(m Machine) Answer {
	type agent struct {
		ID          string
		Permissions []struct{ Action, Resource, Effect string }
	}
	type skill struct {
		ID string
		Skill
	}
	answer := newAnswer()
	agents, _ := get[envelope[[]agent]](s, "/api/agent")
	for _, agent := range agents.Data {
		for _, rule := range agent.Permissions {
			said := [3]string{rule.Action, m.Mark(rule.Resource), rule.Effect}
			answer.Agents[agent.ID] = append(answer.Agents[agent.ID], said)
		}
	}
	skills, _ := get[envelope[[]skill]](s, "/api/skill")
	for _, skill := range skills.Data {
		skill.Path = m.Mark(skill.Path)
		answer.Skills[skill.ID] = skill.Skill
	}
	return answer
}

func (s *server) decisionsV2(m Machine, probes [][3]string) []string {
	session, _ := post[envelope[struct{ ID string }]](s, "/api/session", map[string]any{})
	var decisions []string
	for _, probe := range probes {
		body := map[string]any{"agent": probe[0], "action": probe[1], "resources": []string{m.Fill(probe[2])}}
		decision, _ := post[envelope[struct{ Effect string }]](s, "/api/session/"+session.Data.ID+"/permission", body)
		decisions = append(decisions, decision.Data.Effect)
	}
	return decisions
}

var diagnostic = regexp.MustCompile(
	`normalization diagnostic" source=(\S+) path=("[^"]*"|\S+) kind=\S+ action="([^"]*)"`)

// loggedV2 returns the file, the path in it and the reason of each drop that V2 logged.
func (s *server) loggedV2(m Machine) [][3]string {
	var logged [][3]string
	for _, match := range diagnostic.FindAllStringSubmatch(m.Mark(s.log()), -1) {
		line := [3]string{match[1], strings.Trim(match[2], `"`), match[3]}
		if !slices.Contains(logged, line) {
			logged = append(logged, line)
		}
	}
	return logged
}
