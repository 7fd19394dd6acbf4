package restclient

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// object is a JSON object whose members are kept as they were written.
type object map[string]json.RawMessage

func (d *draft) needsMending() bool {
	return d.isMessage() && (d.content.AllowedMentions == nil || len(d.uploads) > 0 || d.clearsContentForV2() || d.pollLacksDuration())
}

// clearsContentForV2 reports an edit that needs the null content that disgo cannot write.
func (d *draft) clearsContentForV2() bool {
	return d.kind == messageEdit && d.content.ComponentsV2() && d.content.Content != nil && *d.content.Content == ""
}

// pollLacksDuration reports a poll for which disgo wrote 0 hours instead of leaving Discord its default.
func (d *draft) pollLacksDuration() bool {
	poll := d.content.Poll
	return poll != nil && poll.Duration != nil && *poll.Duration == 0
}

// mend rewrites the message in the draft's JSON.
func (d *draft) mend() (err error) {
	if d.holder == "" {
		d.json, err = rewrite(d.json, d.mendMessage)
	} else {
		d.json, err = rewrite(d.json, func(outer object) (err error) {
			outer[d.holder], err = rewrite(outer[d.holder], d.mendMessage)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("the body is not a message as Discord defines it: %w", err)
	}
	return nil
}

// rewrite applies change to an encoded object. An absent or null one counts as empty.
func rewrite(encoded []byte, change func(object) error) ([]byte, error) {
	var o object
	if len(encoded) > 0 {
		if err := json.Unmarshal(encoded, &o); err != nil {
			return nil, err
		}
	}
	if o == nil {
		o = object{}
	}
	if err := change(o); err != nil {
		return nil, err
	}
	return json.Marshal(o)
}

func (d *draft) mendMessage(message object) (err error) {
	if d.content.AllowedMentions == nil {
		message["allowed_mentions"] = json.RawMessage(`{"parse":[]}`)
	}
	for _, list := range []string{"embeds", "components", "attachments"} {
		if string(message[list]) == "null" {
			message[list] = json.RawMessage(`[]`)
		}
	}
	if d.clearsContentForV2() {
		message["content"] = json.RawMessage(`null`)
	}
	if d.pollLacksDuration() {
		message["poll"], err = rewrite(message["poll"], func(poll object) error {
			delete(poll, "duration")
			return nil
		})
		if err != nil {
			return err
		}
	}
	return d.listUploads(message)
}

// listUploads gives every file an entry in attachments. disgo lists only those
// with a description, and Discord drops what a list leaves out.
func (d *draft) listUploads(message object) (err error) {
	var listed []object
	if list, ok := message["attachments"]; ok {
		if err := json.Unmarshal(list, &listed); err != nil {
			return err
		}
	} else if !slices.ContainsFunc(d.uploads, func(u upload) bool { return u.description != "" }) {
		return nil // with no list, Discord adds the files to those that the message has
	} else {
		d.ownList = true
	}
	for _, u := range d.uploads {
		id := strings.TrimSuffix(strings.TrimPrefix(u.field, "files["), "]")
		i := slices.IndexFunc(listed, func(entry object) bool { return strings.Trim(string(entry["id"]), `"`) == id })
		if i < 0 {
			i, listed = len(listed), append(listed, object{})
		}
		entry := listed[i]
		entry["id"] = quoted(id)
		if entry["filename"] == nil {
			entry["filename"] = quoted(u.name)
		}
		if u.description != "" {
			entry["description"] = quoted(u.description)
		}
	}
	message["attachments"], err = json.Marshal(listed)
	return err
}

func quoted(s string) json.RawMessage {
	encoded, _ := json.Marshal(s) // every string can be encoded
	return encoded
}
