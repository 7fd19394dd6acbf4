package emulator

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"path"
)

const keptFileBytes = 256 << 20

// File is the upload behind an attachment. Only the newest 256 MiB of uploads are kept.
func (d *Discord) File(attachment ID) (File, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	file, ok := d.files[attachment]
	return file, ok
}

func (d *Discord) storeFile(file File) Attachment {
	id := d.newID()
	file.ContentType = cmp.Or(file.ContentType, mime.TypeByExtension(path.Ext(file.Name)), "application/octet-stream")
	d.files[id] = file
	d.fileOrder = append(d.fileOrder, id)
	d.fileBytes += len(file.Data)
	for d.fileBytes > keptFileBytes || len(d.fileOrder) > d.config.Retain {
		oldest := d.fileOrder[0]
		d.fileOrder, d.fileBytes = d.fileOrder[1:], d.fileBytes-len(d.files[oldest].Data)
		delete(d.files, oldest)
	}
	address := "http://" + d.host + "/attachments/" + id.String() + "/" + url.PathEscape(file.Name)
	return Attachment{ID: id, Filename: file.Name, ContentType: file.ContentType, Size: len(file.Data), URL: address, ProxyURL: address}
}

func (d *Discord) serveFile(w http.ResponseWriter, r *http.Request) {
	id, _ := ParseID(r.PathValue("file")) // zero names nothing
	file, ok := d.File(id)
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", file.ContentType)
	w.Header().Set("Content-Security-Policy", "sandbox") // an uploaded page must not run
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(file.Data) // the reader may be gone
}
