package publish

// advisedError is a failure that the user can mend.
type advisedError struct {
	error
	hint string
}

func advise(err error, hint string) error { return &advisedError{err, hint} }

func (e *advisedError) Unwrap() error { return e.error }

// Hint says what to do about the failure.
func (e *advisedError) Hint() string { return e.hint }
