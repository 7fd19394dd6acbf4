package main

import (
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

var muted = []string{"Muted"}

// world is the server that the playground shows.
var world = playground.World{
	Name:           "Gophers",
	BotPermissions: emulator.BotPermissions | emulator.MoveMembers,
	Roles:          []emulator.Role{{Name: "Helper", Color: 0x57d98a}, {Name: "Muted"}},
	Users:          []playground.User{{Name: "helper", Roles: []string{"Helper"}}},
	Channels: []playground.Channel{
		{Name: "general", Silenced: muted, Topic: "Try !tag create rules, post “free nitro”, edit a message, or give one two ⭐."},
		{Name: "help", Silenced: muted, Type: emulator.ChannelForum, Tags: []string{"Open", "Solved", "Go", "SQL"},
			Topic: "Start a post, then close it or skip ahead a day."},
		{Name: "welcome", ReadOnly: true, Topic: "Add a user, or have one leave and join."},
		{Name: "quotes", ReadOnly: true},
		{Name: "mod-log", VisibleTo: []string{"Staff"}},
		{Name: "Voice", Silenced: muted, Type: emulator.ChannelCategory},
		{Name: "New room", Silenced: muted, Type: emulator.ChannelVoice, Category: "Voice"},
	},
	Settings: map[string]playground.Values{
		"forum":   {"forum": "#help", "helpers": []string{"@Helper", "@Staff"}},
		"mute":    {"role": "@Muted"},
		"scams":   {"phrases": []string{"free nitro", "nitro-gift.example"}, "log": "#mod-log"},
		"edits":   {"log": "#mod-log"},
		"welcome": {"channel": "#welcome"},
		"rooms":   {"lobby": "#New room"},
		"quotes":  {"board": "#quotes", "needed": 2},
	},
}
