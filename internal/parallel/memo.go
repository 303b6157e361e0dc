package parallel

import "sync"

// Memo caches one result per key, which is computed once however many goroutines request it. The zero Memo is ready for
// use, and a nil one caches nothing.
type Memo[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]func() V
}

// Get returns the result for key. The first caller's compute produces it, and concurrent callers wait.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if m == nil {
		return compute()
	}
	m.mu.Lock()
	result := m.results[key]
	if result == nil {
		if m.results == nil {
			m.results = map[K]func() V{}
		}
		result = sync.OnceValue(compute)
		m.results[key] = result
	}
	m.mu.Unlock()
	return result()
}
