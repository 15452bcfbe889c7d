package tune

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

// ReadRecord parses a record, which has one trial on each line. It leaves out any line that was cut short when a run
// was killed.
func ReadRecord(path, content string) (trials []Trial, err error) {
	for i, line := range strings.Split(text.TrimBOM(content), "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		var trial Trial
		isComplete := json.Unmarshal([]byte(line), &trial) == nil
		if line[0] != '{' || (isComplete && (trial.Key == "" || trial.Cost < 0)) {
			return nil, fmt.Errorf("%s:%d: is no trial of tune's; give --record a file of its own", path, i+1)
		}
		if isComplete {
			trials = append(trials, trial)
		}
	}
	return trials, nil
}

func hashOf(parts ...string) string {
	sum := sha256.Sum256(text.JSON(parts))
	return hex.EncodeToString(sum[:8])
}

// A Store keeps the trials and the answers of one agent in one repository, where only their owner can read them.
type Store struct {
	disk store.Disk
	Dir  string
	// userRecord is the path of the --record file, or "".
	userRecord string
	logs       []run.RecordLog
	// unrecorded has the stored trials that the user's record lacks.
	unrecorded []Trial
	lock       *flock.Flock
}

func newStore(ws *workspace.Workspace, repository, host, agent, userRecord string) (*Store, error) {
	history, exists := ws.History()
	if !exists {
		return nil, errors.New("there is no home folder to keep the trials in; set HOME or XDG_STATE_HOME")
	}
	name := templates.FileName(agent) + "-" + hashOf(repository, host, agent)
	return &Store{disk: history.Disk, Dir: filepath.Join(history.TrialsDir(), name), userRecord: userRecord}, nil
}

func (s *Store) recordPath() string { return filepath.Join(s.Dir, "trials.jsonl") }

// read returns the trials in the store and in the user's record, each once.
func (s *Store) read(ws *workspace.Workspace) ([]Trial, error) {
	trials, err := ReadRecord(s.recordPath(), string(store.ReadOrNil(s.disk, s.recordPath())))
	trials = append(trials, s.killedTrials(trials)...)
	if err != nil || s.userRecord == "" {
		return trials, err
	}
	users, err := ReadRecord(s.userRecord, string(ws.ReadFile(ws.Absolute(s.userRecord))))
	s.unrecorded = without(trials, users)
	return append(trials, without(users, trials)...), err
}

// without returns those of the trials that are not among the others.
func without(trials, others []Trial) []Trial {
	isOther := map[Trial]bool{}
	for _, trial := range others {
		isOther[trial] = true
	}
	return slices.DeleteFunc(slices.Clone(trials), func(trial Trial) bool { return isOther[trial] })
}

func (s *Store) runningPath(trial Trial) string {
	return filepath.Join(s.Dir, "running-"+hashOf(string(text.JSON(trial.Slot)), trial.Started.String())+".json")
}

// noteRunning keeps what a trial has cost so far, in case the run is killed. Append removes the note.
func (s *Store) noteRunning(trial Trial) error {
	trial.Invalid = "it was killed"
	return afero.WriteFile(s.disk.Fs, s.runningPath(trial), text.JSON(trial), 0o600)
}

// killedTrials returns the trials that were noted as running, and never ended.
func (s *Store) killedTrials(ended []Trial) (killed []Trial) {
	names, _ := s.disk.Names(s.Dir) // there are none before the first run
	for _, name := range names {
		if path := filepath.Join(s.Dir, name); strings.HasPrefix(name, "running-") {
			noted, _ := ReadRecord(path, string(store.ReadOrNil(s.disk, path))) // the kill may have cut it short
			if !slices.ContainsFunc(ended, func(trial Trial) bool { return s.runningPath(trial) == path }) {
				killed = append(killed, noted...)
			}
		}
	}
	return killed
}

// Open makes the store ready for Append. Call it before any trial, so that none is paid for that cannot be kept.
func (s *Store) Open(ws *workspace.Workspace) error {
	if err := s.disk.Fs.MkdirAll(s.Dir, 0o700); err != nil {
		return workspace.OpenError(s.Dir, err)
	}
	if err := store.HideFromGit(s.disk, filepath.Dir(s.Dir)); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.Dir, "lock"))
	if isOurs, err := s.lock.TryLock(); err == nil && !isOurs {
		return errors.New("another tune of this agent is running here, and both would pay for the same trials")
	}
	file, err := s.disk.Fs.OpenFile(s.recordPath(), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return workspace.OpenError(s.recordPath(), err)
	}
	users, err := run.OpenRecordLog(ws, s.userRecord)
	s.logs = []run.RecordLog{{File: file}, users}
	for _, trial := range s.unrecorded {
		err = cmp.Or(err, users.Append(text.JSON(trial)))
	}
	return err
}

// Append adds a trial to the store, and to the user's record.
func (s *Store) Append(trial Trial) (err error) {
	for _, log := range s.logs {
		err = errors.Join(err, log.Append(text.JSON(trial)))
	}
	if err == nil {
		err = s.disk.Fs.RemoveAll(s.runningPath(trial))
	}
	return err
}

// Close closes what Open has opened.
func (s *Store) Close() (err error) {
	if s.lock != nil {
		err = s.lock.Close()
	}
	for _, log := range s.logs {
		err = errors.Join(err, log.Close())
	}
	return err
}

// AnswerPath returns the file that has the agent's answer in a slot.
func (s *Store) AnswerPath(slot Slot) string {
	name := fmt.Sprintf("%.40s %s %d", slot.Task, slot.Effort, slot.Round)
	return filepath.Join(s.Dir, templates.FileName(name)+"-"+hashOf(slot.Task, slot.Key, string(slot.Model))[:8]+".txt")
}

// TaskPath returns the file that has a logged task.
func (s *Store) TaskPath(name string) string {
	return filepath.Join(s.Dir, templates.FileName(name)+"-task.txt")
}

func (s *Store) keepTask(task Task) error {
	return afero.WriteFile(s.disk.Fs, s.TaskPath(task.Name), []byte(task.Prompt), 0o600)
}

func (s *Store) answer(slot Slot) (string, error) {
	content, err := afero.ReadFile(s.disk.Fs, s.AnswerPath(slot))
	if err != nil {
		return "", fmt.Errorf("an answer cannot be judged: %w; remove %s to start again", err, s.Dir)
	}
	return string(content), nil
}

func (s *Store) keepAnswer(slot Slot, answer string) error {
	return afero.WriteFile(s.disk.Fs, s.AnswerPath(slot), []byte(answer), 0o600)
}
