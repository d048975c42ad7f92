package policy

import "testing"

func TestExamplesReadLikeRealRequests(t *testing.T) {
	for _, test := range []struct{ action, pattern, want string }{
		{"shell", "git push *", "git push"},
		{"shell", "git *", "git push"},
		{"bash", "*git commit*", "git commit"},
		{"shell", "git push*--force*", "git push --force"},
		{"shell", "git push * --force", "git push origin --force"},
		{"shell", "rm -rf *", "rm -rf build"},
		{"shell", "find * -exec *", "find . -exec rm {} +"},
		{"shell", "find * -exec*", "find . -exec rm {} +"},
		{"shell", "git -C * push*", "git -C . push"},
		{"shell", "ssh *@prod*", "ssh deploy@prod"},
		{"shell", "*secret*", "cat secret"},
		{"shell", "dd if=*", "dd if=/dev/zero"},
		{"shell", "curl * | sh", "curl https://example.com | sh"},
		{"shell", "*.env*", "cat .env"},
		{"shell", "* > *", "date > notes.txt"},
		{"shell", "git status?", "git statusx"},
		{"shell", "git push *--force*", "git push --force"},
		{"shell", "git -C *", "git -C . push"},
		{"shell", "*curl*|*sh*", "curl https://example.com | sh"},
		{"shell", "find . -name '*.ts'", "find . -name 'example.ts'"},
		{"shell", "service * stop *", "service nginx stop"},
		{"shell", "rm -rf /*", "rm -rf /tmp"},
		{"shell", "* > /dev/sd*", "date > /dev/sda"},
		{"shell", "gh * merge*", "gh pr merge"},
		{"shell", "git * push *", "git -C . push"},
		{"shell", "kubectl * delete *", "kubectl -n prod delete"},
		{"shell", "aws * describe-*", "aws ec2 describe-volumes"},
		{"shell", "npm run test:*", "npm run test:unit"},
		{"shell", "npm run *", "npm run build"},
		{"shell", "sed *", "sed 1d notes.txt"},
		{"edit", "docs/*md", "docs/notes.md"},
		{"task", "git *", "git example"},
		{"read", "~/.ssh/*", "~/.ssh/id_ed25519"},
		{"read", "**/.aws/**", "app/.aws/credentials"},
		{"read", "*.env", ".env"},
		{"read", "*.env.*", ".env.local"},
		{"read", "**/*.pem", "app/example.pem"},
		{"edit", "*", "src/main.go"},
		{"external_directory", "/tmp/**", "/tmp/*"},
		{"webfetch", "*.example.com/*", "https://www.example.com/"},
		{"webfetch", "http://localhost:*", "http://localhost:3000"},
		{"shell", "kubectl*delete*", "kubectl delete"},
		{"shell", "chmod *", "chmod 777 notes.txt"},
		{"skill", "pdf-*", "pdf-example"},
	} {
		if got := NewScope(test.action, test.pattern).Example(); got.Resource != test.want {
			t.Errorf("%s %q: got %s, want %q", test.action, test.pattern, got, test.want)
		}
	}
	if got := NewScope("github_*", "*").Example().String(); got != `github_tool "*"` {
		t.Errorf("got %s", got)
	}
}

func TestWitnessesReadLikeRealRequests(t *testing.T) {
	for _, test := range []struct{ action, first, second, without, want string }{
		{"shell", "git *", "git push *", "-", "git push"},
		{"shell", "git *", "*", "git push *", "git commit"},
		{"shell", "git push *", "*", "git push", "git push origin main"},
		{"shell", "git commit *", "*", "git commit", "git commit -m fix"},
		{"shell", "git reset --hard *", "*", "git reset --hard", "git reset --hard HEAD~1"},
		{"shell", "git stash *", "*", "git stash", "git stash drop"},
		{"shell", "git *", "* --force*", "-", "git push --force"},
		{"shell", "terraform *", "*-auto-approve*", "-", "terraform apply -auto-approve"},
		{"shell", "git status *", "*", "git status", "git status --short"},
		{"shell", "*.env*", "head *", "-", "head .env"},
		{"shell", "*git commit*", "*git log*", "-", `git commit "git log"`},
		{"shell", "pwd*", "*>*", "-", "pwd > notes.txt"},
		{"read", "*docs/*.md", "*api/*.md", "-", "docs/api/example.md"},
		{"read", "src/*", "*.env", "-", "src/.env"},
		{"edit", "*.md", "secrets/*", "-", "secrets/README.md"},
	} {
		both := Within(NewScope(test.action, test.first), NewScope(test.action, test.second))
		got, _ := NewProver().Find(both.And(Outside(NewScope(test.action, test.without))))
		if got.Resource != test.want {
			t.Errorf("%q and %q: got %s, want %q", test.first, test.second, got, test.want)
		}
	}
}
