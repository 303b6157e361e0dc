package atomicfile

import (
	"context"
	"fmt"
	"time"
)

// lockRetryInterval is the polling interval of LockDir. A blocking call could not be cancelled.
const lockRetryInterval = 10 * time.Millisecond

// LockDir acquires an exclusive lock on dir, across processes and goroutines, until unlock is called. The system
// releases the lock if the process dies.
func LockDir(ctx context.Context, dir string) (unlock func(), err error) {
	lock, unlock := newDirLock(dir)
	if _, err := lock.TryLockContext(ctx, lockRetryInterval); err != nil {
		return nil, fmt.Errorf("cannot lock the directory %s: %w", dir, err)
	}
	return unlock, nil
}
