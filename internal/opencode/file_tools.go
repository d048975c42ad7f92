package opencode

import "slices"

var builtInFormatters = []string{
	"air", "biome", "clang-format", "cljfmt", "dart", "dfmt", "gleam", "gofmt", "htmlbeautifier", "ktlint",
	"latexindent", "mix", "nixfmt", "ocamlformat", "ormolu", "oxfmt", "pint", "prettier", "rubocop", "ruff", "rustfmt",
	"shfmt", "standardrb", "terraform", "uv", "zig",
}

// builtInLanguageServers are V1's. V2 starts none.
var builtInLanguageServers = []string{
	"deno", "typescript", "vue", "eslint", "oxlint", "biome", "gopls", "ruby-lsp", "ty", "pyright", "elixir-ls", "zls",
	"csharp", "razor", "fsharp", "sourcekit-lsp", "rust", "clangd", "svelte", "astro", "jdtls", "kotlin-ls", "yaml-ls",
	"lua-ls", "php intelephense", "prisma", "dart", "ocaml-lsp", "bash", "terraform", "texlab", "dockerfile", "gleam",
	"clojure-lsp", "nixd", "tinymist", "haskell-language-server", "julials",
}

// FileTool is a formatter or a language server that the files declare or adjust.
type FileTool struct {
	Name string
	Entries
	// BuiltIns are the names of those of its kind that OpenCode has.
	BuiltIns []string
}

// IsBuiltIn reports whether OpenCode knows the tool's command and extensions without being told.
func (t FileTool) IsBuiltIn() bool { return slices.Contains(t.BuiltIns, t.Name) }

// Formatters returns the formatters that the files name.
func (s *Setup) Formatters() []FileTool { return s.fileTools("formatter", builtInFormatters) }

// LanguageServers returns the language servers that the files name.
func (s *Setup) LanguageServers() []FileTool { return s.fileTools("lsp", builtInLanguageServers) }

func (s *Setup) fileTools(key string, builtIns []string) []FileTool {
	var tools []FileTool
	for _, entries := range s.entriesUnder(key) {
		tools = append(tools, FileTool{Name: entries[0].Name(), Entries: entries, BuiltIns: builtIns})
	}
	return tools
}
