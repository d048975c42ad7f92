package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// convertServers moves each server under mcp.servers.
func (c *converter) convertServers(mcp *outline.Entry) {
	hidesSwitch := func(server *outline.Entry) bool {
		enabled := server.Node.Get("enabled")
		return enabled != nil && enabled.Substituted
	}
	servers := mcp.Children()
	if group := mcp.Get("servers"); group != nil && group.Node.Get("type") == nil {
		servers = slices.Concat(servers, group.Children()) // V1 reads these too, with its own keys
	}
	if slices.ContainsFunc(servers, hidesSwitch) {
		c.leave(mcp)
		return
	}
	leftOff := c.entriesLeftOff()
	for _, server := range servers {
		switch {
		case server.Node.Get("type") != nil:
			c.convertServer(server, leftOff[server.Node])
			if server.Node.Parent == mcp.Node {
				server.Rename("servers", server.Name)
			}
		case server.Node.Get("enabled").Is(source.Bool):
			c.convertSwitch(server)
		}
	}
}

func (c *converter) convertServer(server *outline.Entry, isOff bool) {
	if enabled := server.Get("enabled"); enabled != nil {
		enabled.Become(outline.Literal("", strconv.FormatBool(!enabled.Node.IsTrue())))
		enabled.Rename("disabled")
	}
	renameAll(server.Get("oauth"), map[string]string{
		"clientId": "client_id", "clientSecret": "client_secret", "callbackPort": "callback_port",
		"redirectUri": "redirect_uri",
	})
	c.inherit(server, isOff)
}

// entriesLeftOff returns the entries after reading which V1 has their server switched off.
func (c *converter) entriesLeftOff() map[*source.Node]bool {
	leftOff := map[*source.Node]bool{}
	for _, server := range c.V1.MCPServers() {
		for i, entry := range server.Entries {
			leftOff[entry] = server.Entries[:i+1].OffOnV1()
		}
	}
	return leftOff
}

// inherit deals with what V1 merged in from an earlier entry, which V2 replaces whole.
func (c *converter) inherit(server *outline.Entry, isOff bool) {
	found := serverRemark(server)
	hasSwitch := server.Node.Get("enabled") != nil || server.Node.Get("disabled") != nil
	if isOff && !hasSwitch {
		off := outline.Literal("disabled", "true")
		off.After = outline.Comment(c.file.doc, "V1 took this from an earlier file")
		server.Append(off)
		found.kind = Looser
		found.carried = true
		found.message = fmt.Sprintf("V2 starts the server %q, which an earlier file switches off", server.Name)
		c.remarks = append(c.remarks, found)
	}
	var lost []string
	for _, setting := range c.earlierSetting("mcp", server.Name).Entries() {
		isSwitch := setting.Name() == "enabled" || setting.Name() == "disabled"
		if !isSwitch && server.Node.Get(setting.Name()) == nil {
			lost = append(lost, setting.Name())
		}
	}
	if len(lost) > 0 {
		found.kind = Manual
		found.carried = false
		found.message = fmt.Sprintf("V1 took %s of the server %q from an earlier file, and V2 does not",
			words.Quoted(lost), server.Name)
		found.advice = "copy what it needs to this entry"
		c.remarks = append(c.remarks, found)
	}
}

// convertSwitch converts an entry that only switches a server of another file. V2 drops those.
func (c *converter) convertSwitch(server *outline.Entry) {
	found := serverRemark(server)
	if server.Node.Get("enabled").IsTrue() {
		found.kind = Stricter
		found.message = fmt.Sprintf("V2 ignores an entry that only switches the server %q on", server.Name)
		found.advice = "write the whole server here"
		server.Retire("V2 needs the whole server:")
	} else {
		found.kind = Looser
		found.carried = true
		found.message = fmt.Sprintf("V2 ignores an entry that only switches the server %q off", server.Name)
		block := policyRow(opencode.UseServer, source.Quote(server.Name), policy.Deny)
		block.Remarks = server.Remarks
		block.After = cmp.Or(block.After, outline.Comment(c.file.doc, `was "enabled": false`))
		server.Remarks = outline.Remarks{}
		c.file.outline.Root.Append(outline.List("policies", block))
		server.Remove()
	}
	c.remarks = append(c.remarks, found)
}

func serverRemark(server *outline.Entry) remark {
	request := policy.Request{Action: opencode.UseServer, Resource: server.Name}
	return remark{subject: "server", at: server.From, request: request}
}
