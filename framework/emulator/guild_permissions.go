package emulator

// The permissions that the emulator enforces on a guild's invites, voice, expressions, events and audit log.
const (
	CreateInstantInvite    Permissions = 1 << 0
	ViewAuditLog           Permissions = 1 << 7
	Speak                  Permissions = 1 << 21
	MuteMembers            Permissions = 1 << 22
	DeafenMembers          Permissions = 1 << 23
	MoveMembers            Permissions = 1 << 24
	ChangeNickname         Permissions = 1 << 26
	ManageGuildExpressions Permissions = 1 << 30
	RequestToSpeak         Permissions = 1 << 32
	ManageEvents           Permissions = 1 << 33
	UseSoundboard          Permissions = 1 << 42
	CreateGuildExpressions Permissions = 1 << 43
	CreateEvents           Permissions = 1 << 44
	UseExternalSounds      Permissions = 1 << 45
	UseExternalApps        Permissions = 1 << 50
)
