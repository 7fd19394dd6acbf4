package restclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"regexp"
	"strings"
	"unicode"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/limits"
)

const payloadField = "payload_json"

// upload is a file, read into memory so that it can be sent again.
type upload struct {
	field       string
	name        string
	description string
	data        []byte
}

// largestFile is what the most boosted guild allows. Outside an interaction only Discord knows the real limit,
// so this one just bounds the reading.
const largestFile = 100 << 20

// BufferFiles returns copies of the files that can be sent any number of times, and refuses any of over limit bytes.
func BufferFiles(files []*discord.File, limit int) ([]*discord.File, error) {
	var copies []*discord.File
	for i := range files {
		data, err := readFile(files, i, limit)
		if err != nil {
			return nil, err
		}
		buffered := *files[i]
		buffered.Reader = checkedFile{bytes.NewReader(data), data}
		copies = append(copies, &buffered)
	}
	return copies, nil
}

// checkedFile is the content of a file from [BufferFiles].
type checkedFile struct {
	*bytes.Reader
	data []byte
}

func readFile(files []*discord.File, i, limit int) ([]byte, error) {
	file := files[i]
	if len(files) > limits.MostFiles {
		return nil, &limits.Error{Problems: []string{fmt.Sprintf("files has %d items; the limit is %d", len(files), limits.MostFiles)}}
	}
	if file == nil || file.Reader == nil {
		return nil, fmt.Errorf("files[%d] has nothing to read", i)
	}
	if checked, ok := file.Reader.(checkedFile); ok {
		return checked.data, nil
	}
	data, err := peek(file.Reader, limit+1)
	if err != nil {
		return nil, fmt.Errorf("read files[%d], %q: %w", i, file.Name, err)
	}
	if len(data) > limit {
		problem := fmt.Sprintf("files[%d], %q, is too large; the limit is %.4g MiB for each file", i, file.Name, float64(limit)/(1<<20))
		return nil, &limits.Error{Problems: []string{problem}}
	}
	return data, nil
}

func readFiles(files []*discord.File) ([]upload, error) {
	var uploads []upload
	for i, file := range files {
		data, err := readFile(files, i, largestFile)
		if err != nil {
			return nil, err
		}
		u := upload{field: fmt.Sprintf("files[%d]", i), name: file.Name, description: file.Description, data: data}
		if strings.ContainsFunc(u.name, unicode.IsControl) {
			return nil, errFileName
		}
		if file.Flags.Has(discord.FileFlagSpoiler) {
			u.name = "SPOILER_" + u.name
		}
		uploads = append(uploads, u)
	}
	return uploads, nil
}

// peek reads at most limit bytes and, where it can, leaves r as it was, so that the caller can send it again.
func peek(r io.Reader, limit int) ([]byte, error) {
	if unread, ok := r.(*bytes.Buffer); ok {
		r = bytes.NewReader(unread.Bytes())
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)))
	if seeker, ok := r.(io.Seeker); ok {
		_, _ = seeker.Seek(-int64(len(data)), io.SeekCurrent) // a pipe cannot, and is simply used up
	}
	return data, err
}

var errFileName = errors.New("a file's name has a line break or another control character")

// disgoDisposition matches the header as disgo writes it, with the name unescaped.
var disgoDisposition = regexp.MustCompile(`^form-data; name="(files\[\d+\])"; filename="(.*)"$`)

// splitMultipart takes apart a body that disgo, or a plugin, has already encoded.
func splitMultipart(body *discord.MultipartBuffer) (payload []byte, uploads []upload, err error) {
	_, parameters, err := mime.ParseMediaType(body.ContentType)
	if err != nil {
		return nil, nil, fmt.Errorf("read the multipart body: %w", err)
	}
	payload = []byte(`{}`)
	parts := multipart.NewReader(bytes.NewReader(body.Buffer.Bytes()), parameters["boundary"])
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			return payload, uploads, nil
		}
		if _, badHeader := errors.AsType[textproto.ProtocolError](err); badHeader {
			return nil, nil, errFileName
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(part)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("read the multipart body: %w", err)
		}
		disposition := part.Header.Get("Content-Disposition")
		_, names, err := mime.ParseMediaType(disposition)
		if err != nil {
			match := disgoDisposition.FindStringSubmatch(disposition)
			if match == nil {
				return nil, nil, errFileName
			}
			names = map[string]string{"name": match[1], "filename": match[2]}
		}
		switch name, isFile := names["filename"]; {
		case names["name"] == payloadField:
			payload = data
		case isFile:
			uploads = append(uploads, upload{field: names["name"], name: name, data: data})
		default:
			return nil, nil, fmt.Errorf("the form field %q of a message belongs in %s", names["name"], payloadField)
		}
	}
}

func joinMultipart(payload []byte, uploads []upload) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	write := func(disposition, contentType string, data []byte) {
		if err != nil {
			return
		}
		var part io.Writer
		part, err = writer.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {contentType}})
		if err == nil {
			_, err = part.Write(data)
		}
	}
	write(`form-data; name="`+payloadField+`"`, contentTypeJSON, payload)
	for _, u := range uploads {
		write(multipart.FileContentDisposition(u.field, u.name), "application/octet-stream", u.data)
	}
	err = errors.Join(err, writer.Close())
	return buffer.Bytes(), writer.FormDataContentType(), err
}
