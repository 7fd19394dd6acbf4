package database_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// Hosted servers insist on TLS and SCRAM.
func TestPostgresOverTLS(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	must(t, err)

	server := dbtest.NewCluster(t)
	admin := dbtest.Open(t, server.URL())
	var folder string
	must(t, admin.QueryRowContext(t.Context(), "SHOW data_directory").Scan(&folder))
	// The server reads only a key that is its own, so it makes the file.
	pair, authority := filepath.Join(folder, "pair.pem"), filepath.Join(folder, "authority.pem")
	execute(t, admin, "CREATE USER bot PASSWORD 'hunter2'; COPY (SELECT) TO '"+pair+"'")
	execute(t, admin, "ALTER SYSTEM SET ssl = on")
	execute(t, admin, "ALTER SYSTEM SET ssl_cert_file = 'pair.pem'")
	execute(t, admin, "ALTER SYSTEM SET ssl_key_file = 'pair.pem'")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})
	must(t, errors.Join(
		os.WriteFile(pair, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), certificate...), 0),
		os.Chmod(pair, 0o600),
		os.WriteFile(authority, certificate, 0o600),
		os.WriteFile(filepath.Join(folder, "pg_hba.conf"), []byte("hostssl all all all scram-sha-256\n"), 0),
	))
	server.Stop()
	server.Start()

	base := strings.NewReplacer("postgres@", "bot:hunter2@", "sslmode=disable", "").Replace(server.URL())
	for _, options := range []string{
		"", "sslmode=allow", "sslmode=require", "sslmode=verify-ca&sslrootcert=" + authority,
		"sslmode=verify-full&channel_binding=require&sslrootcert=" + authority,
	} {
		db, err := database.Open(t.Context(), base+options)
		if err != nil {
			t.Errorf("%q: %v", options, err)
			continue
		}
		wantValue(t, db, "SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()", "TLSv1.3")
		direct, err := database.NewDirect(db)
		must(t, err)
		conn, err := direct.Connect(t.Context(), "", nil)
		must(t, errors.Join(err, db.Close()))
		database.HangUp(conn)
	}
	wantRefusal(t, base+"sslmode=verify-full", "certificate")
	wantRefusal(t, base+"sslmode=disable", "sslmode")
	wantRefusal(t, strings.Replace(base, "hunter2", "hunter3", 1), "password authentication failed")
}
