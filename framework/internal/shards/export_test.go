package shards

// SetDial replaces the network, so that tests can run on synctest's clock.
func (m *Manager) SetDial(dial dialFunc) { m.dialTCP = dial }
