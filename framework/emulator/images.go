package emulator

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
)

const maxImageSize = 10 << 20

// data reads a data URI of at most limit bytes.
func (f *form) data(path, uri string, limit int) []byte {
	head, encoded, _ := strings.Cut(uri, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	f.require(err == nil && len(data) > 0 && strings.HasPrefix(head, "data:"), path, "BINARY_TYPE_INVALID_DATA_URI", "Invalid data URI.")
	f.require(len(data) <= limit, path, "BINARY_TYPE_MAX_SIZE", fmt.Sprintf("File cannot be larger than %d kb.", limit>>10))
	return data
}

// imageHash checks an image in a data URI and gives its hash, which starts with "a_" for a GIF. No image gives "".
func (f *form) imageHash(path, uri string, limit int) string {
	if uri == "" {
		return ""
	}
	data := f.data(path, uri, limit)
	kind, sum := http.DetectContentType(data), sha256.Sum256(data)
	f.require(strings.HasPrefix(kind, "image/"), path, "IMAGE_INVALID", "Invalid image data")
	if kind == "image/gif" {
		return "a_" + hex.EncodeToString(sum[:16])
	}
	return hex.EncodeToString(sum[:16])
}

func (f *form) assignImage(path string, given optional[string], to *string) {
	if given.set {
		*to = f.imageHash(path, given.value, maxImageSize)
	}
}
