package workers

// A schedule decides which of a Fair pool's tasks runs next and which is shed.
// It remembers a guild or user only while they have a task waiting or running.
type schedule struct {
	guildLimit, userLimit int

	waiting  int
	guilds   map[guildKey]*guild
	users    map[uint64]*user
	lanes    map[laneKey]*lane
	turns    rota[*guild] // guilds under their limit that have a lane in line
	backlogs ranking[*guild]
}

// A guildKey names a guild, or the direct messages of one user.
type guildKey struct{ id, directUser uint64 }

type laneKey struct{ guild, user uint64 }

type guild struct {
	key      guildKey
	running  int
	turn     turn[*guild]
	backlog  backlog[*guild]
	turns    rota[*lane]
	backlogs ranking[*lane]
}

type user struct {
	id      uint64
	running int
	lanes   int
	held    rota[*lane] // lanes whose turn came while the user was at the limit
}

// A lane is the waiting tasks of one user in one guild, oldest first. It is in
// line either with its guild or, while held, with its user.
type lane struct {
	key     laneKey
	guild   *guild
	user    *user
	tasks   []Task
	turn    turn[*lane]
	hold    turn[*lane]
	backlog backlog[*lane]
}

func newSchedule(guildLimit, userLimit int) schedule {
	return schedule{
		guildLimit: guildLimit,
		userLimit:  userLimit,
		guilds:     map[guildKey]*guild{},
		users:      map[uint64]*user{},
		lanes:      map[laneKey]*lane{},
	}
}

func (s *schedule) add(guildID, userID uint64, task Task) *lane {
	key := laneKey{guildID, userID}
	l := s.lanes[key]
	if l == nil {
		l = &lane{key: key, guild: s.guild(key), user: s.user(userID)}
		l.turn.owner, l.hold.owner, l.backlog.owner = l, l, l
		s.lanes[key] = l
		l.user.lanes++
		l.guild.turns.join(&l.turn)
		s.review(l.guild)
	}
	l.tasks = append(l.tasks, task)
	l.guild.backlogs.grow(&l.backlog)
	s.backlogs.grow(&l.guild.backlog)
	s.waiting++
	return l
}

func (s *schedule) guild(of laneKey) *guild {
	key := guildKey{id: of.guild}
	if of.guild == 0 {
		key.directUser = of.user
	}
	g := s.guilds[key]
	if g == nil {
		g = &guild{key: key}
		g.turn.owner, g.backlog.owner = g, g
		s.guilds[key] = g
	}
	return g
}

func (s *schedule) user(id uint64) *user {
	u := s.users[id]
	if u == nil {
		u = &user{id: id}
		s.users[id] = u
	}
	return u
}

// next releases the oldest task of the next user of the next guild.
func (s *schedule) next() job {
	for g := s.turns.first(); g != nil; g = s.turns.first() {
		l := g.turns.first()
		g.turns.leave(&l.turn)
		if l.user.running >= s.userLimit {
			l.user.held.join(&l.hold)
			s.review(g)
			continue
		}
		g.running++
		l.user.running++
		s.turns.leave(&g.turn)
		task := shift(&l.tasks)
		if len(l.tasks) > 0 {
			g.turns.join(&l.turn)
		}
		s.removed(l)
		return &grant{s, g, l.user, task}
	}
	return nil
}

// evict removes the newest task of the largest lane of the largest guild. The
// newcomer, if there is one, loses a tie: the others have waited longer.
func (s *schedule) evict(newcomer *lane) Task {
	g := s.backlogs.largest()
	if newcomer != nil && newcomer.guild.backlog.size == g.backlog.size {
		g = newcomer.guild
	}
	l := g.backlogs.largest()
	if newcomer != nil && newcomer.guild == g && len(newcomer.tasks) == len(l.tasks) {
		l = newcomer
	}
	task := pop(&l.tasks)
	s.removed(l)
	return task
}

// removed accounts for a task that has been taken out of l.
func (s *schedule) removed(l *lane) {
	s.waiting--
	l.guild.backlogs.shrink(&l.backlog)
	s.backlogs.shrink(&l.guild.backlog)
	if len(l.tasks) == 0 {
		delete(s.lanes, l.key)
		l.guild.turns.leave(&l.turn)
		l.user.held.leave(&l.hold)
		l.user.lanes--
		s.forgetIfIdle(l.user)
	}
	s.review(l.guild)
}

// review puts g in line, takes it out or forgets it, as its state calls for.
func (s *schedule) review(g *guild) {
	if g.running < s.guildLimit && g.turns.first() != nil {
		s.turns.join(&g.turn)
		return
	}
	s.turns.leave(&g.turn)
	if g.running == 0 && g.backlog.size == 0 {
		delete(s.guilds, g.key)
	}
}

func (s *schedule) forgetIfIdle(u *user) {
	if u.running == 0 && u.lanes == 0 {
		delete(s.users, u.id)
	}
}

// A grant is a running task and the shares of the workers that it counts against.
type grant struct {
	schedule *schedule
	guild    *guild
	user     *user
	task     Task
}

func (g *grant) run(seat Seat) { g.task.Run(seat) }

func (g *grant) finish() {
	s, u := g.schedule, g.user
	g.guild.running--
	u.running--
	// Every held lane goes back, since any one's guild may be at its own limit.
	// There is at most one for each guild that the user is in.
	for l := u.held.first(); l != nil; l = u.held.first() {
		u.held.leave(&l.hold)
		l.guild.turns.join(&l.turn)
		s.review(l.guild)
	}
	s.review(g.guild)
	s.forgetIfIdle(u)
}
