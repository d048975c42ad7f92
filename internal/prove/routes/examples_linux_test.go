package routes

import "testing"

func TestNoFileIsMadeUpOnAWindowsDrive(t *testing.T) {
	if got := fileNames("F:/keys/*"); got != nil {
		t.Errorf("got %q", got)
	}
}
