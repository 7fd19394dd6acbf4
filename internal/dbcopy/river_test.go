package dbcopy_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/buttonwood-go/buttonwood/internal/dbcopy"
)

type reminder struct {
	Text string `json:"text"`
}

func (reminder) Kind() string { return "reminder" }

func migrateRiver(ctx context.Context, driver riverdriver.Driver[*sql.Tx]) error {
	migrator, err := rivermigrate.New(driver, nil)
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// normalised evens out JSON's spacing and the time zones.
func normalised(t *testing.T, job *rivertype.JobRow) (decoded map[string]any) {
	var args, metadata any
	must(t, errors.Join(json.Unmarshal(job.EncodedArgs, &args), json.Unmarshal(job.Metadata, &metadata)))
	encoded, err := json.Marshal(job)
	must(t, errors.Join(err, json.Unmarshal(encoded, &decoded)))
	decoded["EncodedArgs"], decoded["Metadata"] = args, metadata
	return decoded
}

func TestRiverSeesTheSameJobs(t *testing.T) {
	ctx, m := t.Context(), newMove(t, "", "")
	sqlite, postgres := riversqlite.New(m.from.DB), riverdatabasesql.New(m.to.DB)
	must(t, migrateRiver(ctx, sqlite))
	before, err := river.NewClient(sqlite, &river.Config{})
	must(t, err)
	args := reminder{Text: "say \"hi\"\n\\ 🙂"}
	options := &river.InsertOpts{ScheduledAt: time.Now().Add(time.Hour), Tags: []string{"one", "two"}, UniqueOpts: river.UniqueOpts{ByArgs: true}}
	inserted, err := before.Insert(ctx, args, options)
	must(t, err)
	m.exec(m.from, `UPDATE river_job SET attempt = 1, attempted_at = '2027-01-02 03:04:05.678', attempted_by = jsonb('["host"]'),
		errors = jsonb('[{"at":"2027-01-02T03:04:05Z","attempt":1,"error":"it said \"no\"","trace":""}]');
		INSERT INTO river_queue (name) VALUES ('default')`)
	want, err := before.JobGet(ctx, inserted.Job.ID)
	must(t, err)

	_, err = dbcopy.Copy(ctx, m.from, m.to, func(ctx context.Context) error {
		return errors.Join(m.prepare(ctx), migrateRiver(ctx, postgres))
	}, nil)
	must(t, err)

	after, err := river.NewClient(postgres, &river.Config{})
	must(t, err)
	got, err := after.JobGet(ctx, want.ID)
	if must(t, err); !reflect.DeepEqual(normalised(t, got), normalised(t, want)) {
		t.Errorf("got  %v\nwant %v", normalised(t, got), normalised(t, want))
	}
	if again, err := after.Insert(ctx, args, options); err != nil || !again.UniqueSkippedAsDuplicate {
		t.Errorf("the job is no longer unique: %v", err)
	}
	if next, err := after.Insert(ctx, reminder{}, nil); err != nil || next.Job.ID <= want.ID {
		t.Errorf("the next job: %v, %v", next, err)
	}
}
