package reply

// GiveUpOn returns err. Unless that is nil, it first lets go of the IDs in the message, which may never have reached the client.
func (s *State) GiveUpOn(err error, message any) error {
	if err != nil {
		s.client.GiveUp(message)
	}
	return err
}
