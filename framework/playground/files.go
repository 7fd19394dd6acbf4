package playground

import (
	"bytes"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// serveFile hands out an upload. Its name and declared type are not trusted: only what really is a
// bitmap is shown, and all else, SVG and HTML included, is a download.
func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	id, _ := emulator.ParseID(r.PathValue("id")) // zero names no file
	file, ok := s.discord.File(id)
	if !ok {
		http.NotFound(w, r)
		return
	}
	contentType, disposition := http.DetectContentType(file.Data), "inline"
	if !strings.HasPrefix(contentType, "image/") {
		contentType, disposition = "application/octet-stream", "attachment"
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	w.Header().Add("Content-Security-Policy", "sandbox")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Data))
}
