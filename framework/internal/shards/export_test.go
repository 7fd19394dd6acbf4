package shards

import "crypto/tls"

// SetDial replaces the network, so that tests can run on synctest's clock.
func (m *Manager) SetDial(dial dialFunc) { m.dialTCP = dial }

// SetTLS makes the Manager trust a test's certificate.
func (m *Manager) SetTLS(config *tls.Config) { m.tls = config }
