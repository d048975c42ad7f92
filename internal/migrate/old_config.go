package migrate

import (
	"path/filepath"
	"strings"

	"ocvet/internal/workspace"
)

const (
	oldConfigName   = "config.json"
	oldConfigIsLost = "V2 does not read config.json, so all its settings are lost"
)

// moveOldConfig brings the global config.json, which V2 does not read, into the
// config that V1 read next, or gives it a name that V2 knows.
func (c *converter) moveOldConfig() {
	var old, next *file
	for _, layer := range c.stage.v1.Layers {
		switch f := c.converted[layer.Doc.File.Real]; {
		case !c.stage.isGlobal() || !layer.IsConfig() || !c.stage.owns(layer) || f == nil:
		case layer.Entry.Name == oldConfigName:
			old = f
		case next == nil:
			next = f
		}
	}
	if old == nil {
		return
	}
	c.remarks = append(c.remarks, remark{
		kind: Looser, subject: "file", at: old.old.Start(), carried: true, request: settingRequest(oldConfigName),
		message: oldConfigIsLost,
	})
	if old.linked {
		c.note(old.old.Start(), "config.json is a link, so it is left where it is, and its settings are copied here")
	}
	if next != nil {
		next.outline.Root.Prepend(old.outline.TakeAll()...)
		next.outline.Root.Unite(joinedLists...)
		old.mergedInto = next
		return
	}
	c.renameOldConfig(old)
}

func (c *converter) renameOldConfig(old *file) {
	from := old.real
	if old.linked {
		from = filepath.Join(c.stage.v1.ConfigDir.Real, oldConfigName)
	}
	for _, name := range workspace.ConfigNames {
		// A chezmoi source keeps the attributes around its name.
		name = strings.Replace(filepath.Base(from), oldConfigName, name, 1)
		moved := c.move(old, filepath.Join(filepath.Dir(old.path), name), filepath.Join(filepath.Dir(from), name))
		if moved {
			return
		}
	}
	c.obstruct(old.old.Start(), "V2 does not read config.json, and the names that it reads are taken",
		"move its settings to opencode.json")
}
