package workspace

import (
	"errors"
	"sync"
)

// objectReader reads the files of one repository by their ids. It is safe for concurrent use.
type objectReader struct {
	repository *Repository
	dir        string
	mayFetch   bool

	mu sync.Mutex
	// git is nil until it is needed, and again after it has failed.
	git *catFile
	// expected holds the ids of the Markdown files of each name, until their heads are read.
	expected map[string][]string
	heads    map[string]string
	// asked counts the heads of each name that were read one by one.
	asked map[string]int
}

func newObjectReader(repository *Repository, dir string) *objectReader {
	return &objectReader{
		repository: repository,
		dir:        dir,
		expected:   map[string][]string{},
		heads:      map[string]string{},
		asked:      map[string]int{},
	}
}

// expect notes a file whose head may be asked for.
func (o *objectReader) expect(name, id string) { o.expected[name] = append(o.expected[name], id) }

// read returns the first bytes of a file.
func (o *objectReader) read(id string, limit int) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.start(); err != nil {
		return "", err
	}
	text, err := o.git.read(id, limit)
	return text, o.settle(err)
}

// fewHeads is how many heads of one name are read one by one.
const fewHeads = 32

// head returns the start of a file. Skills share their file's name, and asking for
// each in turn takes four times as long. So after a few, all are read in one go.
func (o *objectReader) head(name, id string) (string, error) {
	o.mu.Lock()
	o.asked[name]++
	if o.asked[name] == fewHeads {
		o.readHeads(o.expected[name])
	}
	head, known := o.heads[id]
	o.mu.Unlock()
	if known {
		return head, nil
	}
	return o.read(id, headSize)
}

// readHeads keeps what it can get. The rest fails again when it is read by itself.
func (o *objectReader) readHeads(ids []string) {
	if len(ids) == 0 || o.start() != nil {
		return
	}
	o.git.askAll(ids)
	for _, id := range ids {
		head, err := o.git.reply(id, headSize)
		if o.settle(err) == nil {
			o.heads[id] = head
		}
		if o.git == nil {
			return
		}
	}
}

func (o *objectReader) start() error {
	if o.git != nil {
		return nil
	}
	command := o.repository.command
	if o.mayFetch {
		command = o.repository.networkCommand
	}
	git, err := startCatFile(command(o.dir, "cat-file", "--batch"))
	if err == nil {
		o.git = git
	}
	return err
}

// settle deals with a git that has stopped. In a partial clone, it does so at the
// first object that it may not fetch.
func (o *objectReader) settle(err error) error {
	if err == nil || errors.Is(err, errNoContents) {
		return err
	}
	_ = o.close() // it has failed already
	return errNoContents
}

func (o *objectReader) close() error {
	git := o.git
	if git == nil {
		return nil
	}
	o.git = nil
	return git.close()
}
