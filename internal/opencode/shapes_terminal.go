package opencode

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"sync"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

var (
	//go:embed names/keybinds_v1.txt
	v1Keybinds string
	//go:embed names/keybinds_v2.txt
	v2Keybinds string

	v1TerminalShape = sync.OnceValue(v1Terminal)
	v2TerminalShape = sync.OnceValue(v2Terminal)
)

func (v1) terminalShape() *Shape { return v1TerminalShape() }
func (v2) terminalShape() *Shape { return v2TerminalShape() }

func numberFrom(name string, low, high float64) *Shape {
	return NumberThat(name, func(text string) bool {
		value, err := strconv.ParseFloat(text, 64)
		return err == nil && low <= value && value <= high
	})
}

func scrollSpeed() *Shape { return numberFrom("a number from 0.001 up", 0.001, math.Inf(1)) }

func cursor() *Shape {
	return Object(Fields{"style": Words("block", "underline", "line", "default"), "blinking": Bool})
}

func attention() *Shape {
	return Object(Fields{
		"enabled": Bool, "notifications": Bool, "sound": Bool, "sound_pack": Text, "sounds": Map(Text),
		"volume": numberFrom("a number from 0 to 1", 0, 1),
	})
}

// keybinds is an object with the given names, which blanks separate.
func keybinds(names string) *Shape {
	key := Either(Text, Map(Any))
	const example = `keys such as "ctrl+x", a list of them, or false`
	binding := Either(False.Like(example), Text, Map(Any), List(key)).Like(example)
	fields := Fields{}
	for name := range strings.FieldsSeq(names) {
		fields[name] = binding
	}
	return Object(fields)
}

func v1Terminal() *Shape {
	settings := Object(Fields{
		"$schema": Text, "theme": Text, "mouse": Bool, "cursor": cursor(), "attention": attention(),
		"keybinds": keybinds(v1Keybinds), "leader_timeout": Positive,
		"plugin": List(Pick(legacyPlugin)), "plugin_enabled": Map(Bool),
		"scroll_speed": scrollSpeed(), "scroll_acceleration": Object(Fields{"enabled": Bool}, "enabled"),
		"diff_style": Words("auto", "stacked"),
		"prompt":     Object(Fields{"max_height": Positive, "max_width": Either(Positive, Words("auto"))}),
	})
	// V1 also takes the settings under the key that they had in the main config.
	nested := Pick(func(n *source.Node) *Shape {
		if n.Is(source.Object) {
			return settings
		}
		return Any
	})
	return settings.With(Fields{"tui": nested}).With(mainSettings())
}

// mainSettings are those that people put in the terminal's config by mistake.
func mainSettings() Fields {
	fields := Fields{}
	for _, key := range []string{"permission", "permissions", "tools", "agent", "agents", "model", "mcp", "provider"} {
		fields[key] = Unused(MainSetting)
	}
	return fields
}

func v2Terminal() *Shape {
	shown := Words("show", "hide")
	return Object(Fields{
		"$schema": Text, "animations": Bool, "highlights": Bool, "mouse": Bool, "experimental": Map(Bool),
		"cursor": cursor(), "attention": attention().With(Fields{"enabled": nil}),
		// V2 renames V1's keybinds as it starts.
		"keybinds": keybinds(v1Keybinds + v2Keybinds),
		"theme": Object(Fields{"name": Text, "mode": Words("system", "dark", "light")}).
			Like(`an object such as {"name": "system"}`),
		"plugins": List(Either(Text, Object(Fields{"package": Text, "options": Map(Any)}, "package"))),
		"leader":  Object(Fields{"timeout": Positive}),
		"scroll":  Object(Fields{"speed": scrollSpeed(), "acceleration": Bool}),
		"diffs": Object(Fields{
			"source": Words("working", "branch", "committed", "turn"), "wrap": Words("word", "none"),
			"view": Words("auto", "split", "unified"), "tree": Bool, "single": Bool, "fullscreen": Bool,
		}),
		"terminal": Object(Fields{"title": Bool, "copy": Words("manual", "select"), "copy_on_select": Any}),
		"prompt":   Object(Fields{"editor": Bool, "paste": Words("compact", "full"), "image_preview": Bool}),
		"session": Object(Fields{
			"sidebar": Words("auto", "hide"), "scrollbar": Bool, "thinking": shown, "grouping": Words("auto", "none"),
			"verbosity": Words("low", "medium", "high"), "image_preview": Bool, "tps": Bool,
			"markdown": Words("source", "rendered"), "new_location": Words("launch", "inherit"),
			"permissions": Words("prompt", "autoaccept"),
		}),
		"tabs": Object(Fields{
			"mode": Words("auto", "on", "off"), "enabled": Bool, "scope": Words("global", "cwd"),
			"layout": Words("horizontal", "vertical"), "indicators": Words("status", "numbers"),
		}),
		"mini": Object(Fields{
			"thinking": shown, "tools": shown, "shell_output": shown, "turn_summary": shown, "footer": shown,
			"splash": shown, "work_spinner": Text, "mono": Bool, "replay": Bool, "replay_limit": Positive,
		}),
		"debug": Object(Fields{"devtools": Bool, "timing": Bool, "turn_tokens": Either(Bool, Words("verbose"))}),
	}).With(mainSettings()).Hinting(Hints{
		"scroll_speed": "scroll.speed", "scroll_acceleration": "scroll.acceleration",
		"leader_timeout": "leader.timeout", "diff_style": "diffs.view",
	})
}
