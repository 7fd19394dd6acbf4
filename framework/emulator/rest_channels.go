package emulator

import "net/http"

type channelBody struct {
	Name       optional[string]      `json:"name"`
	Type       *ChannelType          `json:"type"`
	Topic      optional[string]      `json:"topic"`
	Position   optional[int]         `json:"position"`
	NSFW       optional[bool]        `json:"nsfw"`
	ParentID   optional[ID]          `json:"parent_id"`
	Overwrites optional[[]Overwrite] `json:"permission_overwrites"`
	Archived   optional[bool]        `json:"archived"`
}

// channelFrom is spec with the request's changes.
func (d *Discord) channelFrom(c *call, g *guild, spec Channel) (Channel, error) {
	var body channelBody
	if err := c.decode(&body); err != nil {
		return spec, err
	}
	if spec.ID == 0 {
		spec.Type = valueOr(body.Type, spec.Type)
	}
	body.Name.assign(&spec.Name)
	if spec.Type == ChannelThread {
		body.Archived.assign(&spec.Archived)
	} else {
		body.Topic.assign(&spec.Topic)
		body.Position.assign(&spec.Position)
		body.NSFW.assign(&spec.NSFW)
		body.ParentID.assign(&spec.ParentID)
		body.Overwrites.assign(&spec.Overwrites)
	}
	for _, o := range body.Overwrites.value {
		if !d.mayOverwrite(g, o) {
			return spec, errMissingPermissions
		}
	}
	var f form
	f.text("name", spec.Name, 1, 100)
	f.text("topic", spec.Topic, 0, 1024)
	f.require(spec.Type != ChannelDM, "type", "BASE_TYPE_CHOICES", "Not a type of guild channel.")
	f.require(d.fitsParent(g, spec), "parent_id", "CHANNEL_PARENT_INVALID", "Not a suitable parent.")
	return spec, f.err()
}

func (d *Discord) mayOverwrite(g *guild, o Overwrite) bool {
	return g.permissions(d.bot.ID).Has(o.Allow | o.Deny)
}

func (d *Discord) listChannels(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	return without(d.wireChannels(g, false), func(ch object) bool { return d.permissionsIn(d.channels[ch["id"].(ID)], d.bot.ID) == 0 }), nil
}

func (d *Discord) postChannel(c *call) (any, error) {
	g, err := d.guildFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	return d.createFrom(c, g, Channel{})
}

func (d *Discord) createFrom(c *call, g *guild, spec Channel) (any, error) {
	spec, err := d.channelFrom(c, g, spec)
	if err != nil {
		return nil, err
	}
	if c.request.PathValue("channel") != "" && spec.Type != ChannelThread {
		return nil, uncovered("threads other than public ones")
	}
	return reply{http.StatusCreated, d.wireChannel(d.createChannel(g, spec, d.bot.ID))}, nil
}

func (d *Discord) postThread(c *call) (any, error) {
	ch, err := d.channelFor(c, CreatePublicThreads)
	starter := c.id("message")
	switch {
	case err != nil:
		return nil, err
	case ch.Type == ChannelForum:
		return nil, uncovered("forum posts")
	case ch.Type != ChannelText:
		return nil, errChannelType
	case c.request.PathValue("message") != "" && !ch.public.has(starter):
		return nil, errUnknownMessage
	case d.channels[starter] != nil:
		return nil, errThreadExists
	}
	return d.createFrom(c, ch.guild, Channel{ID: starter, Type: ChannelThread, ParentID: ch.ID})
}

func (d *Discord) getChannel(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	return d.wireChannel(ch), nil
}

func (d *Discord) patchChannel(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	next, err := d.channelFrom(c, ch.guild, ch.Channel)
	if err != nil {
		return nil, err
	}
	ch.Channel = next
	d.channelEvent(ch, "UPDATE")
	return d.wireChannel(ch), nil
}

func (d *Discord) removeChannel(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	d.deleteChannel(ch)
	return d.wireChannel(ch), nil
}

func (d *Discord) putOverwrite(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageRoles)
	if err != nil {
		return nil, err
	}
	var overwrite Overwrite
	if err := c.decode(&overwrite); err != nil {
		return nil, err
	}
	if !d.mayOverwrite(ch.guild, overwrite) {
		return nil, errMissingPermissions
	}
	overwrite.ID = c.id("overwrite")
	d.setOverwrite(ch, overwrite)
	return nil, nil
}

func (d *Discord) deleteOverwrite(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageRoles)
	if err == nil {
		ch.removeOverwrite(c.id("overwrite"))
		d.channelEvent(ch, "UPDATE")
	}
	return nil, err
}

func (d *Discord) postTyping(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	return nil, d.maySend(ch, d.bot.ID, messageBody{})
}
