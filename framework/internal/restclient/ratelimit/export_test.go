package ratelimit

// Remembered counts the buckets and refusals in memory.
func (l *Limiter) Remembered() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.buckets) + len(l.refusals)
}
