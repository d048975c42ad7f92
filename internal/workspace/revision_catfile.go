package workspace

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// catFile talks to one "git cat-file --batch". It is not safe for concurrent use.
type catFile struct {
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

var errNoContents = errors.New("git does not have its contents, as in a partial clone, and ocvet never fetches")

func startCatFile(git *exec.Cmd) (*catFile, error) {
	replies, err := git.StdoutPipe()
	if err != nil {
		return nil, err
	}
	requests, err := git.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &catFile{git: git, requests: requests, replies: bufio.NewReaderSize(replies, 64<<10)}, git.Start()
}

// read returns the first bytes of a file's object.
func (c *catFile) read(id string, limit int) (string, error) {
	if _, err := io.WriteString(c.requests, id+"\n"); err != nil {
		return "", err
	}
	return c.reply(id, limit)
}

// askAll asks for many objects at once. The caller takes the reply to each, in order.
func (c *catFile) askAll(ids []string) {
	// git stops reading while its replies are not taken. A failure shows as a missing reply.
	go func() { _, _ = io.WriteString(c.requests, strings.Join(ids, "\n")+"\n") }()
}

// reply reads "ID blob SIZE", that many bytes and a line end, and keeps the first bytes.
func (c *catFile) reply(id string, limit int) (string, error) {
	header, err := c.replies.ReadString('\n')
	if err != nil {
		return "", err
	}
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob")))
	if err != nil {
		return "", errNoContents
	}
	text := make([]byte, min(size, limit))
	if _, err := io.ReadFull(c.replies, text); err != nil {
		return "", err
	}
	_, err = c.replies.Discard(size - len(text) + len("\n"))
	return string(text), err
}

func (c *catFile) close() error { return errors.Join(c.requests.Close(), c.git.Wait()) }
