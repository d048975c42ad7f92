package secrets

import "testing"

func TestMayBeFile(t *testing.T) {
	for pattern, want := range map[string]bool{
		".env": true, "web/.env.local": true, "**/.env*": true, "{.env,notes}": true, "*": true, "**/*": true,
		"keys/deploy.pem": true, "~/.ssh/work": true, ".git/config": true,
		".env.example": false, "docs/secrets.md": false, "docs/**": false, "rules/*": false, "**/*.md": false,
		"~/.ssh/id_rsa.pub": false, "environment.txt": false,
	} {
		if got := MayBeFile(pattern); got != want {
			t.Errorf("%s gives %t", pattern, got)
		}
	}
}
